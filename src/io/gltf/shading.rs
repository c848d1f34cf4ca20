//! A primitive's material, normals, texture coordinates and colours. They do not affect physics, so errors are
//! collected and the rest is kept.

use glam::{Vec2, Vec3, Vec4};
use json::accessor::Type;
use json::mesh::Semantic;
use json::validation::Checked;

use super::detail::{Detail, check_count};
use super::json;
use super::source::Source;
use crate::error::Error;

/// Each list is empty, or has an element for each vertex.
#[derive(Default)]
pub(crate) struct Shading {
    pub(crate) material: Option<usize>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) uvs: Vec<Vec2>,
    pub(crate) colours: Vec<Vec4>,
    pub(crate) detail: Detail,
    pub(crate) errors: Vec<Error>,
}

impl Source<'_> {
    pub(super) fn shading(&self, vertices: usize) -> Shading {
        let accessor = |semantic: Semantic| self.primitive.attributes.get(&Checked::Valid(semantic));
        let mut errors: Vec<Error> = Vec::new();
        let mut read = |semantic: Semantic, shape: Type| -> Vec<f32> {
            let values = self.floats(semantic.clone(), shape).transpose().map(|values| {
                let values = values?;
                let counted = check_count(values.len() / shape.multiplicity(), vertices);
                counted.map(|()| values).map_err(|error| error.at(semantic.to_string()))
            });
            values.and_then(|values| values.map_err(|error| errors.push(error)).ok()).unwrap_or_default()
        };
        let normals = read(Semantic::Normals, Type::Vec3).chunks_exact(3).map(Vec3::from_slice).collect();
        let uvs = read(Semantic::TexCoords(0), Type::Vec2).chunks_exact(2).map(Vec2::from_slice).collect();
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
            uvs,
            colours,
            detail: self.detail(vertices),
            errors,
        }
    }
}
