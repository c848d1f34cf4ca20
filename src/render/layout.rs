//! The structs and constants that the renderer shares with its shaders, which document the fields.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3, Vec2, Vec3, Vec4};

use super::style::Colouring;
use crate::gpu::shader::Constants;
use crate::sim::layout::{POSITION_UNIT, shared_constants};

/// Gives an anchor 256 times the range of a body's position.
const COARSE_SHIFT: u32 = 8;
pub(super) const QUADS_PER_BATCH: u32 = 256;
/// Layers of the shadow map.
pub(super) const CASCADES: usize = 3;
/// Metres between the ground grid's farthest-spaced lines.
pub(super) const GRID_PERIOD: f32 = 1000.0;

/// Texels of the shadow map over which a flat face must stay behind itself, for the filter not to find it.
pub(super) const SLOPE_TEXELS: f32 = 2.5;

pub(super) const SURVEY_LANES: u32 = 64;
pub(super) const CENSUS_BINS: usize = 1024;
/// Sizes are summed as logarithms, in these steps of an octave from this many octaves under a metre.
pub(super) const SIZE_STEP: f32 = 0.5;
pub(super) const SIZE_BIAS: f32 = 20.0;
/// The directions that one survey measures along.
pub(super) const DIRECTIONS: usize = 5;

/// In `View::overlays`.
pub(super) const SKELETONS: u32 = 1;
pub(super) const LIMITS: u32 = 2;

pub(super) fn constants() -> Constants {
    let mut constants = constants_with(shared_constants());
    constants.set("HULLS", true);
    constants
}

/// Adds the renderer's own.
pub(super) fn constants_with(mut constants: Constants) -> Constants {
    constants
        .set("BY_RAGDOLL", Colouring::Ragdoll as u32)
        .set("BY_MODE", Colouring::Mode as u32)
        .set("BY_SPEED", Colouring::Speed as u32)
        .set("BY_SLEEP", Colouring::Sleep as u32)
        .set("BY_ERROR", Colouring::Error as u32)
        .set("SKELETONS", SKELETONS)
        .set("LIMITS", LIMITS)
        .set("COARSE_SHIFT", COARSE_SHIFT)
        .set("QUADS_PER_BATCH", QUADS_PER_BATCH)
        .set("CASCADES", CASCADES as u32)
        .set("GRID_PERIOD", GRID_PERIOD)
        .set("SLOPE_TEXELS", SLOPE_TEXELS)
        .set("SURVEY_LANES", SURVEY_LANES)
        .set("CENSUS_BINS", CENSUS_BINS as u32)
        .set("SIZE_STEP", SIZE_STEP)
        .set("SIZE_BIAS", SIZE_BIAS)
        .set("DIRECTIONS", DIRECTIONS as u32);
    constants
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Anchor {
    coarse: IVec3,
    _padding: u32,
    rest: Vec4,
}

impl Anchor {
    /// `place` is in metres from the world's origin.
    pub(super) fn at(place: DVec3) -> Self {
        let unit = f64::from(POSITION_UNIT) * f64::from(1 << COARSE_SHIFT);
        // Half the range leaves room to subtract from any body's position.
        let coarse = (place / unit).round().as_ivec3().clamp(IVec3::MIN / 2, IVec3::MAX / 2);
        Self { coarse, _padding: 0, rest: (place - coarse.as_dvec3() * unit).as_vec3().extend(0.0) }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cascade {
    pub(super) rows: [Vec4; 3],
    pub(super) texel: f32,
    pub(super) width: f32,
    pub(super) _padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct View {
    pub(super) eye: Anchor,
    pub(super) right: Vec3,
    pub(super) pixel: f32,
    pub(super) up: Vec3,
    pub(super) eye_height: f32,
    pub(super) forward: Vec3,
    pub(super) haze_distance: f32,
    pub(super) to_sun: Vec3,
    pub(super) ragdoll_size: f32,
    pub(super) size: Vec2,
    pub(super) grid_offset: Vec2,
    pub(super) cascades: [Cascade; CASCADES],
    pub(super) cascade_count: u32,
    pub(super) colouring: u32,
    pub(super) focus: u32,
    pub(super) skin_distance: f32,
    pub(super) overlays: u32,
    pub(super) ragdolls: u32,
    pub(super) last_step: u32,
    pub(super) _padding: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Census {
    pub(super) log_sizes: u32,
    pub(super) bins: [[u32; CENSUS_BINS]; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Probe {
    pub(super) anchor: Anchor,
    pub(super) fence: [Vec4; 2],
    pub(super) directions: [Vec4; DIRECTIONS],
}
