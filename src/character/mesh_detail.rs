//! The parts of a mesh that matter only to pictures and bakes: its other attributes and its morph targets.

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3};

use super::Mesh;
use crate::io::gltf::Offsets;

const TANGENT: &str = "TANGENT";

/// The values of one attribute for some consecutive vertices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attribute {
    /// As glTF names it.
    pub(crate) name: String,
    /// The components for each vertex.
    pub(crate) width: usize,
    pub(crate) first_vertex: usize,
    pub(crate) values: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MorphTarget {
    /// How much of it shows at rest.
    pub(crate) weight: f32,
    /// Of positions, normals and tangents.
    pub(crate) offsets: [Offsets; 3],
}

impl Attribute {
    pub(crate) fn of_uvs(set: usize, uvs: &[Vec2]) -> Self {
        Self {
            name: format!("TEXCOORD_{set}"),
            width: 2,
            first_vertex: 0,
            values: bytemuck::cast_slice(uvs).to_vec(),
        }
    }

    /// A valid value for a vertex that has none.
    fn filler(&self) -> &[f32] {
        let values: &[f32; 4] = match self.name.as_str() {
            TANGENT => &[1.0, 0.0, 0.0, 1.0],
            name if name.starts_with("COLOR_") => &[1.0; 4],
            _ => &[0.0; 4],
        };
        &values[..self.width]
    }
}

impl Mesh {
    /// Each of the other attributes that any of these vertices has, with a value for all of them.
    pub(crate) fn attributes_of(&self, vertices: Range<usize>) -> Vec<Attribute> {
        let mut whole: Vec<Attribute> = Vec::new();
        for part in &self.attributes {
            let Attribute { name, width, first_vertex, values } = part;
            let shared =
                vertices.start.max(*first_vertex)..vertices.end.min(first_vertex + values.len() / width);
            if shared.is_empty() {
                continue;
            }
            let index = whole.iter().position(|own| own.name == *name).unwrap_or_else(|| {
                let values = part.filler().repeat(vertices.len());
                whole.push(Attribute {
                    name: name.clone(),
                    width: *width,
                    first_vertex: vertices.start,
                    values,
                });
                whole.len() - 1
            });
            let own = &mut whole[index];
            let common = own.width.min(*width);
            for vertex in shared {
                own.values[(vertex - vertices.start) * own.width..][..common]
                    .copy_from_slice(&values[(vertex - first_vertex) * width..][..common]);
            }
        }
        whole
    }

    /// One set of texture coordinates for some vertices. It is empty if they have none.
    pub(crate) fn uv_set(&self, set: usize, vertices: Range<usize>) -> Vec<Vec2> {
        if set == 0 {
            return self.uvs.get(vertices).unwrap_or_default().to_vec();
        }
        let name = format!("TEXCOORD_{set}");
        let found = self.attributes_of(vertices).into_iter().find(|own| own.name == name);
        found.map_or(Vec::new(), |own| own.values.chunks_exact(2).map(Vec2::from_slice).collect())
    }

    /// Moves its vertices, and turns all that has a direction. Its triangles and bindings stay as they are.
    pub(crate) fn transform(&mut self, matrix: Affine3A) {
        if matrix == Affine3A::IDENTITY {
            return;
        }
        // Of about unit size, so that a morph target's offsets stay in proportion to unit normals.
        let determinant = matrix.matrix3.determinant();
        let for_tangents = matrix.matrix3 / determinant.abs().cbrt();
        let for_normals = for_tangents.inverse().transpose();
        self.positions.iter_mut().for_each(|point| *point = matrix.transform_point3(*point));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or_zero());
        let tangents = self.attributes.iter_mut().filter(|own| own.name == TANGENT);
        for tangent in tangents.flat_map(|own| own.values.as_chunks_mut::<4>().0) {
            let turned = (for_tangents * Vec3::from_slice(tangent)).normalize_or(Vec3::X);
            *tangent = turned.extend(tangent[3] * determinant.signum()).into();
        }
        for target in &mut self.morph_targets {
            for (offsets, matrix) in
                target.offsets.iter_mut().zip([matrix.matrix3, for_normals, for_tangents])
            {
                offsets.iter_mut().for_each(|(_, offset)| *offset = matrix * *offset);
                offsets.retain(|(_, offset)| offset.is_finite());
            }
        }
    }
}
