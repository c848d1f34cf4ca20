//! Bodies' colliders and the level as the shaders take them, and which kinds of contact a world has.

use bytemuck::Zeroable;
use glam::DVec3;

use super::builder::WorldBuilder;
use super::layout::{LOOSE, ONE_CAPSULE, Shape, Solid, Template};
use super::templates::lane_count;
use crate::error::{Error, Result};
use crate::geometry::rows::{COLLIDER_ROWS, GeometryRows, Part, surface_row};
use crate::geometry::{self, CollisionFilter, Material};
use crate::gpu::shader::Constants;
use crate::gpu::{Buffer, Gpu};
use crate::level::{Level, LevelPiece};
use crate::rig::{Body, Collider, Rig};

/// The most contacts that a body keeps with static geometry. A capsule wedged in a corner needs five, and a box
/// against a wall eight.
const CAPSULE_STATICS: u32 = 6;
const SHAPE_STATICS: u32 = 10;

/// The part of a world's features that is about contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ContactFeatures {
    pub(super) level: bool,
    /// False only if there is a level and no ground.
    ground: bool,
    /// Some body is not one capsule or sphere.
    pub(super) shapes: bool,
    /// Some body is.
    capsules: bool,
    hulls: bool,
    /// Some collider or piece of the level has a material or a filter of its own.
    surfaces: bool,
    /// Some rig is a lone body, which may be a projectile.
    pub(super) swept: bool,
}

impl ContactFeatures {
    /// `rigs` has each preset's variant too.
    pub(super) fn of(builder: &WorldBuilder, rigs: &[Rig]) -> Self {
        let bodies = || rigs.iter().flat_map(|rig| &rig.bodies);
        let colliders = || bodies().flat_map(|body| &body.colliders);
        let is_plain = |collider: &Collider| (collider.material, collider.filter) == Default::default();
        let is_plain_piece = |piece: &LevelPiece| {
            (piece.material, piece.filter) == (Material::default(), CollisionFilter::LEVEL)
        };
        Self {
            level: !builder.levels.is_empty(),
            ground: builder.settings.ground || builder.levels.is_empty(),
            shapes: !bodies().all(Body::is_one_capsule),
            capsules: bodies().any(Body::is_one_capsule),
            hulls: colliders().any(|collider| matches!(collider.shape, geometry::Shape::Hull(_))),
            surfaces: !colliders().all(is_plain)
                || bodies().any(|body| body.colliders.is_empty())
                || !builder.levels.iter().flat_map(Level::pieces).all(is_plain_piece),
            swept: rigs.iter().any(|rig| lane_count(rig) == 1),
        }
    }

    /// Whether any body has contacts with static geometry that are made once a step.
    pub(super) fn has_statics(self) -> bool {
        self.level || self.shapes
    }

    /// The planes of `own` that those take.
    pub(super) fn static_planes(self) -> u32 {
        1 + self.most_statics() * self.static_slots()
    }

    pub(super) fn most_statics(self) -> u32 {
        if self.shapes { SHAPE_STATICS } else { CAPSULE_STATICS }
    }

    pub(super) fn static_slots(self) -> u32 {
        2 + u32::from(self.shapes || self.surfaces)
    }

    pub(super) fn set_constants(self, constants: &mut Constants) {
        constants
            .set("LEVEL", self.level)
            .set("MAY_HAVE_GROUND", self.ground)
            .set("SHAPES", self.shapes)
            .set("CAPSULES", self.capsules)
            .set("HULLS", self.hulls)
            .set("SURFACES", self.surfaces)
            .set("SWEPT", self.swept)
            .set("STATICS", self.has_statics())
            .set("MOST_STATICS", self.most_statics())
            .set("STATIC_SLOTS", self.static_slots())
            .set("LEVEL_LAYER", CollisionFilter::LEVEL_LAYER);
    }
}

/// All of a world's levels as one.
pub(super) fn joined_level(builder: &WorldBuilder) -> Result<Option<Level>> {
    match &builder.levels[..] {
        [] | [_] => Ok(builder.levels.first().cloned()),
        levels => Level::new(levels.iter().flat_map(Level::pieces).cloned().collect()).map(Some),
    }
}

/// The geometry buffer's first rows, which colliders are added to.
pub(super) fn level_rows(gpu: &Gpu, level: Option<&Level>, origin: DVec3) -> Result<GeometryRows> {
    let Some(level) = level else { return Ok(GeometryRows::default()) };
    let most = Buffer::<glam::UVec4>::most(gpu);
    if level.row_count() > most {
        let (count, name) = (level.triangle_count(), &gpu.info().name);
        let fit = count as u64 * most as u64 / level.row_count() as u64;
        return Err(Error::input(format!("the level has {count} triangles, and {name} holds at most {fit}")));
    }
    Ok(GeometryRows::after(level.rows(origin)))
}

/// Fills in the shapes of a rig's templates, and adds its colliders to the geometry.
pub(super) fn add_solids(templates: &mut [Template], rig: &Rig, geometry: &mut GeometryRows) {
    for (template, body) in templates.iter_mut().zip(&rig.bodies) {
        template.shape = shape_of(body, lane_count(rig) == 1);
        template.solid = solid_of(body, geometry);
    }
}

fn shape_of(body: &Body, is_loose: bool) -> Shape {
    let (half_length, radius) = body.capsule_size();
    let inverse = body.mass / body.inertia();
    let material = body.colliders.first().map(|collider| collider.material).unwrap_or_default();
    Shape {
        half_length,
        radius,
        inverse_across: inverse.z,
        inverse_extra: inverse.x - inverse.z,
        material: material.packed(),
        inverse_second: inverse.y - inverse.z,
        flags: if body.is_one_capsule() { ONE_CAPSULE } else { 0 } | if is_loose { LOOSE } else { 0 },
    }
}

fn solid_of(body: &Body, geometry: &mut GeometryRows) -> Solid {
    let from_bone = body.mass_frame().inverse();
    let parts: Vec<Part<'_>> = (body.colliders.iter())
        .map(|collider| Part {
            shape: &collider.shape,
            pose: from_bone * collider.pose,
            surface: surface_row(collider.material, collider.filter),
        })
        .collect();
    let cores =
        parts.iter().map(|part| ((part.pose * part.shape.mass_frame()).position, part.shape.inner_radius()));
    let (core, core_radius) = cores.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let [low, high] = body.bounds_at(from_bone);
    let first = geometry.add(&parts);
    let filters = body.colliders.iter().map(|collider| collider.filter);
    Solid {
        core,
        core_radius,
        middle: low.midpoint(high),
        half_extents: 0.5 * (high - low),
        colliders: [first, first + COLLIDER_ROWS * parts.len() as u32],
        layers: filters.fold([0; 2], |[layer, mask], filter| [layer | filter.layer, mask | filter.mask]),
        ..Solid::zeroed()
    }
}
