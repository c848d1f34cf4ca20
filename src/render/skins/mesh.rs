//! A character's meshes on the GPU: one list of vertices, and a run of triangles for each material.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3, Vec4};
use wgpu::BufferUsages;

use super::materials::{MaterialBinding, Materials, uv_sets_of};
use crate::character::{Influence, Material, Mesh};
use crate::error::{Error, Result};
use crate::render::skin_layout::{MAX_INFLUENCES, Vertex};

pub(super) struct SkinnedMesh {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
    /// Ranges of the indices.
    pub(super) runs: Vec<(Range<u32>, MaterialBinding)>,
    /// Those that some vertex uses, each once.
    pub(super) bindings: Vec<(usize, Affine3A)>,
    /// For each body, the box round the vertices that it carries, in model space at rest.
    boxes: Vec<[Vec3; 2]>,
}

/// Numbers the bindings of all the meshes.
#[derive(Default)]
struct Bindings {
    list: Vec<(usize, Affine3A)>,
    numbers: HashMap<(usize, [u32; 12]), usize>,
}

impl Bindings {
    fn number_of(&mut self, (bone, matrix): (usize, Affine3A)) -> usize {
        *self.numbers.entry((bone, matrix.to_cols_array().map(f32::to_bits))).or_insert_with(|| {
            self.list.push((bone, matrix));
            self.list.len() - 1
        })
    }
}

impl SkinnedMesh {
    /// `rest` has each bone in model space, and `carriers` its body. There is no skinned mesh without triangles.
    pub(super) fn new(
        materials: &mut Materials,
        meshes: &[Mesh],
        rest: &[Affine3A],
        carriers: &[usize],
    ) -> Result<Option<Self>> {
        let (mut vertices, mut bindings) = (Vec::<Vertex>::new(), Bindings::default());
        let mut boxes = vec![[Vec3::MAX, Vec3::MIN]; carriers.iter().max().map_or(0, |last| last + 1)];
        let mut by_material: Vec<(Option<&Arc<Material>>, Vec<u32>)> = Vec::new();
        for (number, mesh) in meshes.iter().enumerate().filter(|(_, mesh)| !mesh.triangles.is_empty()) {
            check(mesh, rest.len()).map_err(|error| error.at(format!("mesh `{}`", mesh.name)))?;
            for (material, triangles) in mesh.runs() {
                let known = by_material
                    .iter()
                    .position(|(other, _)| other.map(Arc::as_ptr) == material.map(Arc::as_ptr));
                let index = known.unwrap_or_else(|| {
                    by_material.push((material, Vec::new()));
                    by_material.len() - 1
                });
                let corners = mesh.triangles[triangles].as_flattened().iter();
                by_material[index].1.extend(corners.map(|corner| vertices.len() as u32 + corner));
            }
            let mut numbers: Vec<Option<usize>> = vec![None; mesh.bindings.len()];
            for (index, place) in mesh.skin(rest).into_iter().enumerate() {
                let vertex = vertex_of(mesh, index, |own| {
                    *numbers[own].get_or_insert_with(|| bindings.number_of(mesh.bindings[own]))
                });
                let body = carriers[bindings.list[usize::from(vertex.bindings[0])].0];
                boxes[body] = [boxes[body][0].min(place), boxes[body][1].max(place)];
                vertices.push(Vertex { owners: [body as u16, number as u16], ..vertex });
            }
            let first = vertices.len() - mesh.positions.len();
            add_uvs(mesh, &mut vertices[first..]);
        }
        if bindings.list.len() > usize::from(u16::MAX) {
            return Err(Error::input(format!("a character with over {} bones cannot be drawn", u16::MAX)));
        }
        if vertices.is_empty() {
            return Ok(None);
        }
        let (mut indices, mut runs) = (Vec::<u32>::new(), Vec::new());
        for (material, corners) in by_material {
            let first = indices.len() as u32;
            runs.push((
                first..first + corners.len() as u32,
                materials.binding_of(material.map(Arc::as_ref))?,
            ));
            indices.extend(corners);
        }
        Ok(Some(Self {
            vertices: materials.gpu.filled("skins' vertices", &vertices, BufferUsages::VERTEX)?,
            indices: materials.gpu.filled("skins' triangles", &indices, BufferUsages::INDEX)?,
            runs,
            bindings: bindings.list,
            boxes,
        }))
    }

    /// The farthest that a vertex can be at rest from the centre of its body.
    pub(super) fn reach_from(&self, centres: &[Vec3]) -> f32 {
        let used = self.boxes.iter().zip(centres).filter(|([low, high], _)| low.x <= high.x);
        used.map(|(&[low, high], &centre)| (centre - low).max(high - centre).length())
            .fold(f32::MIN_POSITIVE, f32::max)
    }

    /// Its longest extent at rest.
    pub(super) fn size(&self) -> f32 {
        let whole = |all: [Vec3; 2], one: &[Vec3; 2]| [all[0].min(one[0]), all[1].max(one[1])];
        let [low, high] = self.boxes.iter().fold([Vec3::MAX, Vec3::MIN], whole);
        (high - low).max_element()
    }
}

/// A host may have made the mesh by hand, and the shaders follow its indices unchecked.
fn check(mesh: &Mesh, bones: usize) -> Result<()> {
    let count = mesh.positions.len();
    let is_sound = mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count)
        && mesh.bindings.iter().all(|binding| binding.0 < bones)
        && mesh.influences.len() >= count
        && mesh.influences.len().is_multiple_of(count)
        && mesh.influences.iter().all(|influence| (influence.binding as usize) < mesh.bindings.len());
    is_sound
        .then_some(())
        .ok_or_else(|| Error::input("has an index of a vertex, binding or bone that is not there"))
}

fn add_uvs(mesh: &Mesh, vertices: &mut [Vertex]) {
    for (material, triangles) in mesh.runs() {
        let used = mesh.vertices_of(triangles.clone());
        let sets = uv_sets_of(material.map(Arc::as_ref)).map(|set| mesh.uv_set(set, used.clone()));
        for corner in mesh.triangles[triangles].as_flattened().iter().map(|&corner| corner as usize) {
            vertices[corner].uvs =
                sets.each_ref().map(|set| set.get(corner - used.start).copied().unwrap_or_default());
        }
    }
}

fn vertex_of(mesh: &Mesh, index: usize, mut number_of: impl FnMut(usize) -> usize) -> Vertex {
    let mut influences: Vec<Influence> = mesh.influences_on(index).to_vec();
    influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let colour = mesh.colours.get(index).copied().unwrap_or(Vec4::ONE);
    let normal = mesh.normals.get(index).map_or(Vec3::ZERO, |normal| normal.normalize_or_zero());
    let mut vertex = Vertex {
        position: mesh.positions[index],
        normal: (normal.extend(0.0) * f32::from(i16::MAX)).round().to_array().map(|part| part as i16),
        colour: (colour.truncate().map(f32::sqrt).extend(colour.w) * 255.0)
            .round()
            .to_array()
            .map(|part| part as u8),
        ..Vertex::zeroed()
    };
    for (slot, influence) in influences.iter().take(MAX_INFLUENCES).enumerate() {
        vertex.weights[slot] =
            ((influence.weight * f32::from(u16::MAX)).round() as u16).max(u16::from(slot == 0));
        if vertex.weights[slot] > 0 {
            vertex.bindings[slot] = number_of(influence.binding as usize) as u16;
        }
    }
    vertex
}
