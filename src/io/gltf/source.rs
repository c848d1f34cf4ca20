//! Reads a primitive's indices and attributes, from accessors or from compressed data.

use json::accessor::Type;
use json::mesh::{Mode, Semantic};
use json::validation::Checked;

#[cfg(feature = "draco")]
use super::draco::Draco;
use super::{Gltf, json};
use crate::error::{Error, Result};

/// A primitive's data, whether it lies in accessors or is compressed.
pub(super) struct Source<'a> {
    pub(super) gltf: &'a Gltf,
    pub(super) primitive: &'a json::mesh::Primitive,
    #[cfg(feature = "draco")]
    draco: Option<Draco>,
}

impl<'a> Source<'a> {
    pub(super) fn open(gltf: &'a Gltf, primitive: &'a json::mesh::Primitive) -> Result<Self> {
        Ok(Self {
            gltf,
            primitive,
            #[cfg(feature = "draco")]
            draco: Draco::decode(gltf, primitive)?,
        })
    }

    pub(super) fn triangles(&self, mode: Mode, vertices: usize) -> Result<Vec<[u32; 3]>> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.draco {
            return Ok(draco.triangles());
        }
        let indices = match self.primitive.indices {
            Some(indices) => {
                self.gltf.integers(indices.value(), Type::Scalar).map_err(|error| error.at("indices"))?
            }
            None => (0..vertices as u32).collect(),
        };
        if mode == Mode::Triangles {
            return match indices.as_chunks() {
                (triangles, []) => Ok(triangles.to_vec()),
                _ => Err(Error::input(format!(
                    "has {} corners, which is not three for each triangle",
                    indices.len()
                ))),
            };
        }
        let triangle = |(number, run): (usize, &[u32])| match mode {
            Mode::TriangleFan => [indices[0], run[1], run[2]],
            _ if number % 2 == 1 => [run[0], run[2], run[1]],
            _ => [run[0], run[1], run[2]],
        };
        // Strips are joined to each other by triangles that repeat a corner.
        Ok(indices
            .windows(3)
            .enumerate()
            .map(triangle)
            .filter(|[a, b, c]| a != b && b != c && a != c)
            .collect())
    }

    pub(super) fn weight_sets(&self, vertices: usize) -> Result<Vec<(Vec<u32>, Vec<f32>)>> {
        let mut sets = Vec::new();
        for set in 0.. {
            let joints = self.integers(Semantic::Joints(set), Type::Vec4)?;
            match (joints, self.floats(Semantic::Weights(set), Type::Vec4)?) {
                (None, None) => break,
                (Some(joints), Some(weights)) if [joints.len(), weights.len()] == [4 * vertices; 2] => {
                    sets.push((joints, weights));
                }
                _ => {
                    return Err(Error::input(format!(
                        "JOINTS_{set} and WEIGHTS_{set} must both have an element for each of the {vertices} vertices"
                    )));
                }
            }
        }
        Ok(sets)
    }

    pub(super) fn floats(&self, semantic: Semantic, shape: Type) -> Result<Option<Vec<f32>>> {
        self.attribute(&semantic, |accessor| {
            #[cfg(feature = "draco")]
            if let Some(mut values) = self.compressed(&semantic, shape)? {
                let accessor = super::item(&self.gltf.document.accessors, "accessor", accessor)?;
                return super::accessor::finish_floats(accessor, &mut values).map(|()| values);
            }
            self.gltf.floats(accessor, shape)
        })
    }

    fn integers(&self, semantic: Semantic, shape: Type) -> Result<Option<Vec<u32>>> {
        self.attribute(&semantic, |accessor| {
            #[cfg(feature = "draco")]
            if let Some(values) = self.compressed(&semantic, shape)? {
                return Ok(values.into_iter().map(|value| super::accessor::as_index(value.into())).collect());
            }
            self.gltf.integers(accessor, shape)
        })
    }

    fn attribute<T>(&self, semantic: &Semantic, read: impl FnOnce(usize) -> Result<T>) -> Result<Option<T>> {
        let accessor = self.primitive.attributes.get(&Checked::Valid(semantic.clone()));
        accessor
            .map(|accessor| read(accessor.value()).map_err(|error| error.at(semantic.to_string())))
            .transpose()
    }

    #[cfg(feature = "draco")]
    fn compressed(&self, semantic: &Semantic, shape: Type) -> Result<Option<Vec<f32>>> {
        self.draco
            .as_ref()
            .map_or(Ok(None), |draco| draco.attribute(self.gltf, semantic, shape.multiplicity()))
    }
}
