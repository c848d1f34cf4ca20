//! Which kinds of contact a world has.

use super::rig_features::{RigFeatures, Switch};
use crate::geometry::{self, CollisionFilter, Material};
use crate::gpu::shader::Constants;
use crate::level::{Level, LevelPiece};
use crate::rig::{Collider, Rig};
use crate::sim::definition::Definition;

/// The most contacts that a body keeps with static geometry. A capsule wedged in a corner needs five, and a box
/// against a wall eight.
const CAPSULE_STATICS: u32 = 6;
const SHAPE_STATICS: u32 = 10;

/// The part of a world's features that is about contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ContactFeatures {
    pub(crate) level: bool,
    /// False only if there is a level and no ground.
    ground: bool,
    /// Some body is not one capsule or sphere.
    pub(crate) shapes: bool,
    hulls: bool,
    /// Some collider or piece of the level has a material or a filter of its own.
    surfaces: bool,
    /// Some rig is a lone body, which may be a projectile.
    pub(crate) swept: bool,
}

impl ContactFeatures {
    /// `rigs` has each preset's variant too.
    pub(crate) fn of(definition: &Definition, rigs: &[Rig], of_rigs: RigFeatures) -> Self {
        let bodies = || rigs.iter().flat_map(|rig| &rig.bodies);
        let colliders = || bodies().flat_map(|body| &body.colliders);
        let is_plain = |collider: &Collider| (collider.material, collider.filter) == Default::default();
        let is_plain_piece = |piece: &LevelPiece| {
            (piece.material, piece.filter) == (Material::default(), CollisionFilter::LEVEL)
        };
        Self {
            level: !definition.levels.is_empty(),
            ground: definition.settings.ground || definition.levels.is_empty(),
            shapes: of_rigs.has(Switch::Shapes),
            hulls: colliders().any(|collider| matches!(collider.shape, geometry::Shape::Hull(_))),
            surfaces: !colliders().all(is_plain)
                || bodies().any(|body| body.colliders.is_empty())
                || !definition.levels.iter().flat_map(Level::pieces).all(is_plain_piece),
            swept: of_rigs.has(Switch::SingleBody),
        }
    }

    /// Whether any pair of bodies may need more than the closest points of two capsules.
    pub(crate) fn has_complex_pairs(self) -> bool {
        self.shapes || self.swept
    }

    /// Whether any body has contacts with static geometry that are made once a step.
    pub(crate) fn has_statics(self) -> bool {
        self.level || self.shapes
    }

    /// The columns of `solver_state` that those take.
    pub(crate) fn static_columns(self) -> u32 {
        1 + self.max_statics() * self.static_slots()
    }

    pub(crate) fn max_statics(self) -> u32 {
        if self.shapes { SHAPE_STATICS } else { CAPSULE_STATICS }
    }

    pub(crate) fn static_slots(self) -> u32 {
        2 + u32::from(self.shapes || self.surfaces)
    }

    /// `rigs` are those that the kernel is for.
    pub(crate) fn set_constants(self, constants: &mut Constants, rigs: RigFeatures) {
        constants
            .set("LEVEL", self.level)
            .set("MAY_HAVE_GROUND", self.ground)
            .set("SHAPES", rigs.has(Switch::Shapes))
            .set("CAPSULES", rigs.has(Switch::Capsules))
            .set("HULLS", self.hulls)
            .set("SURFACES", self.surfaces)
            .set("SWEPT", rigs.has(Switch::SingleBody))
            .set("COMPLEX_PAIRS", self.has_complex_pairs())
            .set("STATICS", self.level || rigs.has(Switch::Shapes))
            .set("MAX_STATICS", self.max_statics())
            .set("STATIC_SLOTS", self.static_slots())
            .set("LEVEL_LAYER", CollisionFilter::LEVEL_LAYER);
    }
}
