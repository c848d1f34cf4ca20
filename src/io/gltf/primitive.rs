//! The triangles of a mesh primitive, with the joints and weights of its vertices.

use glam::Vec3;
use json::accessor::Type;
use json::mesh::{Mode, Semantic};
use json::validation::Checked;

use super::shading::Shading;
use super::source::Source;
use super::{Gltf, item, json, place};
use crate::error::{Error, Result};

/// Triangles in the frame of the node that shows them.
pub(crate) struct Primitive {
    pub(crate) positions: Vec<Vec3>,
    /// Every index is in range.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// Sets of joints and of their weights, each with four entries for a vertex, as the file gives them.
    pub(crate) weight_sets: Vec<(Vec<u32>, Vec<f32>)>,
    /// Empty unless it was asked for.
    pub(crate) shading: Shading,
}

impl Gltf {
    /// The primitives of a mesh that have a surface: points and lines are left out.
    pub(crate) fn primitives(&self, index: usize) -> Result<Vec<Primitive>> {
        self.read_primitives(index, false)
    }

    pub(crate) fn primitives_with_shading(&self, index: usize) -> Result<Vec<Primitive>> {
        self.read_primitives(index, true)
    }

    fn read_primitives(&self, index: usize, with_shading: bool) -> Result<Vec<Primitive>> {
        let mesh = item(&self.document.meshes, "mesh", index)?;
        // Even primitives that are left out take time, and many nodes may show one mesh.
        self.reserve(mesh.primitives.len() as u64)?;
        let mut primitives = Vec::new();
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let read = Source::open(self, primitive).and_then(|source| source.read(with_shading));
            let place = || format!("{}, primitive {number}", place("mesh", index, mesh.name.as_deref()));
            primitives.extend(read.map_err(|error| error.at(place()))?);
        }
        Ok(primitives)
    }
}

impl Source<'_> {
    fn read(&self, with_shading: bool) -> Result<Option<Primitive>> {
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
        let shading = if with_shading { self.shading(positions.len()) } else { Shading::default() };
        Ok((!triangles.is_empty()).then_some(Primitive { positions, triangles, weight_sets, shading }))
    }
}
