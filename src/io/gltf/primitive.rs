//! The triangles of a mesh primitive, with the joints and weights of its vertices.

use glam::Vec3;
use json::accessor::Type;
use json::mesh::{Mode, Semantic};
use json::validation::Checked;

#[cfg(feature = "draco")]
use super::draco::Draco;
use super::{Gltf, Looks, item, json, place};
use crate::error::{Error, Result};

/// Triangles in the frame of the node that shows them.
pub(crate) struct Primitive {
    pub(crate) positions: Vec<Vec3>,
    /// Every index is in range.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// Sets of joints and of their weights, each with four entries for a vertex, as the file gives them.
    pub(crate) weight_sets: Vec<(Vec<u32>, Vec<f32>)>,
    /// Empty unless it was asked for.
    pub(crate) looks: Looks,
}

impl Gltf {
    /// The primitives of a mesh that have a surface: points and lines are left out.
    pub(crate) fn primitives(&self, index: usize) -> Result<Vec<Primitive>> {
        self.read_primitives(index, false)
    }

    pub(crate) fn primitives_with_looks(&self, index: usize) -> Result<Vec<Primitive>> {
        self.read_primitives(index, true)
    }

    fn read_primitives(&self, index: usize, with_looks: bool) -> Result<Vec<Primitive>> {
        let mesh = item(&self.document.meshes, "mesh", index)?;
        // Even primitives that are left out take time, and many nodes may show one mesh.
        self.reserve(mesh.primitives.len() as u64)?;
        let mut primitives = Vec::new();
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let read = Source::open(self, primitive).and_then(|source| source.read(with_looks));
            let place = || format!("{}, primitive {number}", place("mesh", index, mesh.name.as_deref()));
            primitives.extend(read.map_err(|error| error.at(place()))?);
        }
        Ok(primitives)
    }
}

/// A primitive's data, whether it lies in accessors or is compressed.
pub(super) struct Source<'a> {
    pub(super) gltf: &'a Gltf,
    pub(super) primitive: &'a json::mesh::Primitive,
    #[cfg(feature = "draco")]
    draco: Option<Draco>,
}

impl<'a> Source<'a> {
    fn open(gltf: &'a Gltf, primitive: &'a json::mesh::Primitive) -> Result<Self> {
        Ok(Self {
            gltf,
            primitive,
            #[cfg(feature = "draco")]
            draco: Draco::decode(gltf, primitive)?,
        })
    }

    fn read(&self, with_looks: bool) -> Result<Option<Primitive>> {
        let mode = match self.primitive.mode {
            Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Checked::Valid(_) => return Ok(None),
            Checked::Invalid => return Err(Error::input("has an unknown mode")),
        };
        let Some(positions) = self.floats(Semantic::Positions, Type::Vec3)? else { return Ok(None) };
        let positions: Vec<Vec3> = positions.chunks_exact(3).map(Vec3::from_slice).collect();
        let triangles = self.triangles(mode, positions.len())?;
        for &vertex in triangles.as_flattened() {
            item(&positions, "vertex", vertex as usize).map_err(|error| error.at("indices"))?;
        }
        let weight_sets = self.weight_sets(positions.len())?;
        let looks = if with_looks { self.looks(positions.len()) } else { Looks::default() };
        Ok((!triangles.is_empty()).then_some(Primitive { positions, triangles, weight_sets, looks }))
    }

    fn triangles(&self, mode: Mode, vertices: usize) -> Result<Vec<[u32; 3]>> {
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

    fn weight_sets(&self, vertices: usize) -> Result<Vec<(Vec<u32>, Vec<f32>)>> {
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
                let accessor = item(&self.gltf.document.accessors, "accessor", accessor)?;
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
