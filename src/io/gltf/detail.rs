//! A primitive's other attributes and its morph targets. A fault in one leaves only that one out.

use glam::Vec3;
use json::accessor::Type;
use json::mesh::Semantic;
use json::validation::Checked;

use super::source::Source;
use super::{item, json};
use crate::error::{Error, Result};

/// The vertices that a morph target moves, in rising order, and by how much.
pub(crate) type Offsets = Vec<(u32, Vec3)>;

#[derive(Default)]
pub(crate) struct Detail {
    /// Each one's name, its components for a vertex, and its values.
    pub(crate) attributes: Vec<(String, usize, Vec<f32>)>,
    /// Of positions, normals and tangents.
    pub(crate) targets: Vec<[Offsets; 3]>,
    pub(crate) errors: Vec<Error>,
}

impl Source<'_> {
    pub(super) fn detail(&self, vertices: usize) -> Detail {
        let mut detail = Detail::default();
        self.gltf.read_optional(|| {
            for (semantic, accessor) in &self.primitive.attributes {
                let read = match semantic {
                    Checked::Valid(
                        own @ (Semantic::Tangents
                        | Semantic::TexCoords(1..)
                        | Semantic::Colors(1..)
                        | Semantic::Extras(_)),
                    ) => self.other_attribute(own, accessor.value(), vertices),
                    Checked::Valid(_) => continue,
                    Checked::Invalid => Err(Error::input("an attribute has a name that glTF does not allow")),
                };
                match read {
                    Ok(attribute) => detail.attributes.push(attribute),
                    Err(error) => detail.errors.push(error),
                }
            }
            for (number, target) in self.primitive.targets.iter().flatten().enumerate() {
                let parts = [target.positions, target.normals, target.tangents].map(|accessor| {
                    let read = accessor.map(|accessor| self.offsets(accessor.value(), vertices)).transpose();
                    let read =
                        read.map_err(|error| detail.errors.push(error.at(format!("morph target {number}"))));
                    read.ok().flatten().unwrap_or_default()
                });
                detail.targets.push(parts);
            }
        });
        detail
    }

    fn other_attribute(
        &self,
        semantic: &Semantic,
        accessor: usize,
        vertices: usize,
    ) -> Result<(String, usize, Vec<f32>)> {
        let name = semantic.to_string();
        let stated =
            item(&self.gltf.document.accessors, "accessor", accessor).map_err(|error| error.at(&name))?.type_;
        let shape = match (semantic, stated) {
            (Semantic::Tangents, _) => Type::Vec4,
            (Semantic::TexCoords(_), _) => Type::Vec2,
            (_, Checked::Valid(shape @ (Type::Scalar | Type::Vec2 | Type::Vec3 | Type::Vec4))) => shape,
            _ => return Err(Error::input("is not a scalar or a vector").at(name)),
        };
        let values = self.floats(semantic.clone(), shape)?.unwrap_or_default();
        check_count(values.len() / shape.multiplicity(), vertices).map_err(|error| error.at(&name))?;
        Ok((name, shape.multiplicity(), values))
    }

    fn offsets(&self, accessor: usize, vertices: usize) -> Result<Offsets> {
        let values = self.gltf.floats(accessor, Type::Vec3)?;
        check_count(values.len() / 3, vertices)?;
        Ok((0..)
            .zip(values.chunks_exact(3).map(Vec3::from_slice))
            .filter(|own| own.1 != Vec3::ZERO)
            .collect())
    }
}

pub(super) fn check_count(elements: usize, vertices: usize) -> Result<()> {
    match elements == vertices {
        true => Ok(()),
        false => Err(Error::input(format!("must have an element for each of the {vertices} vertices"))),
    }
}
