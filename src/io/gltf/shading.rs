//! A primitive's material, normals, texture coordinates and colours. They do not affect physics, so errors are
//! collected and the rest is kept.

use glam::{Vec2, Vec3, Vec4};
use json::accessor::Type;
use json::mesh::Semantic;
use json::validation::Checked;

use super::json;
use super::source::Source;
use crate::error::Error;

/// More sets of texture coordinates than any exporter writes.
const MAX_UV_SETS: u32 = 8;

/// Each list is empty, or has an element for each vertex.
#[derive(Default)]
pub(crate) struct Shading {
    pub(crate) material: Option<usize>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) uv_sets: Vec<Vec<Vec2>>,
    pub(crate) colours: Vec<Vec4>,
    pub(crate) errors: Vec<Error>,
}

impl Source<'_> {
    pub(super) fn shading(&self, vertices: usize) -> Shading {
        let accessor = |semantic: Semantic| self.primitive.attributes.get(&Checked::Valid(semantic));
        let mut errors: Vec<Error> = Vec::new();
        let mut read = |semantic: Semantic, shape: Type| -> Vec<f32> {
            match self.floats(semantic.clone(), shape) {
                Ok(Some(values)) if values.len() == vertices * shape.multiplicity() => return values,
                Ok(Some(_)) => errors.push(
                    Error::input(format!("must have an element for each of the {vertices} vertices"))
                        .at(semantic.to_string()),
                ),
                Ok(None) => {}
                Err(error) => errors.push(error),
            }
            Vec::new()
        };
        let normals = read(Semantic::Normals, Type::Vec3).chunks_exact(3).map(Vec3::from_slice).collect();
        let uv_sets = (0..MAX_UV_SETS)
            .take_while(|&set| accessor(Semantic::TexCoords(set)).is_some())
            .map(|set| {
                read(Semantic::TexCoords(set), Type::Vec2).chunks_exact(2).map(Vec2::from_slice).collect()
            })
            .collect();
        let has_alpha = accessor(Semantic::Colors(0))
            .and_then(|index| self.gltf.document.accessors.get(index.value()))
            .is_some_and(|accessor| accessor.type_ == Checked::Valid(Type::Vec4));
        let shape = if has_alpha { Type::Vec4 } else { Type::Vec3 };
        let colour = |parts: &[f32]| Vec3::from_slice(parts).extend(parts.get(3).copied().unwrap_or(1.0));
        let colours = (read(Semantic::Colors(0), shape).chunks_exact(shape.multiplicity()))
            .map(|parts| colour(parts).clamp(Vec4::ZERO, Vec4::ONE))
            .collect();
        Shading {
            material: self.primitive.material.map(|index| index.value()),
            normals,
            uv_sets,
            colours,
            errors,
        }
    }
}
