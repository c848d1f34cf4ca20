//! Meshes that nothing moves, with their materials.

use glam::Affine3A;

use super::read::fix_mirrored_winding;
use super::{Influence, Mesh};

/// What a level's file looks like. Its meshes are rigid and all in one frame, which is their bone 0.
#[derive(Debug, Default)]
pub(crate) struct Scenery {
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) warnings: Vec<String>,
    /// What its file has and it does not, for a bake to warn of.
    pub(crate) left_out: Vec<String>,
}

impl Scenery {
    pub(crate) fn add(&mut self, mut mesh: Mesh, place: Affine3A) {
        mesh.influences = vec![Influence { binding: 0, weight: 1.0 }; mesh.positions.len()];
        (mesh.bindings, mesh.rigid) = (vec![(0, place)], true);
        fix_mirrored_winding(&mut mesh, &[Affine3A::IDENTITY]);
        mesh.transform(place);
        mesh.bindings[0].1 = Affine3A::IDENTITY;
        self.meshes.extend((!mesh.triangles.is_empty()).then_some(mesh));
    }

    /// Whether it says anything of colour.
    pub(crate) fn is_coloured(&self) -> bool {
        self.meshes.iter().any(|mesh| !mesh.surfaces.is_empty() || !mesh.colours.is_empty())
    }
}
