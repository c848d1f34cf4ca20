//! The structs and constants that the renderer shares with its shaders, which document the fields.

use glam::{DVec3, IVec3, Vec2, Vec3, Vec4};

use super::style::Colouring;
use crate::gpu::Split;
use crate::gpu::layout::{declare_constants, declare_structs};
use crate::gpu::shader::Constants;
use crate::sim::layout::{POSITION_UNIT, shared_constants};

/// Layers of the shadow map.
pub(super) const CASCADES: usize = 3;
pub(super) const HISTOGRAM_BINS: usize = 1024;
/// The directions that one reduction measures along.
pub(super) const DIRECTIONS: usize = 5;

declare_constants! {
    own_constants;
    /// Gives an anchor 256 times the range of a body's position.
    COARSE_SHIFT: u32 = 8;
    QUADS_PER_BATCH: u32 = 256;
    /// Metres between the ground grid's farthest-spaced lines.
    GRID_PERIOD: f32 = 1000.0;
    /// Texels of the shadow map over which a flat face must stay behind itself, for the filter not to find it.
    SLOPE_TEXELS: f32 = 2.5;
    /// The smoothness of colliders.
    SATIN: f32 = 0.55;
    WORKGROUP_SIZE: u32 = 64;
    /// Sizes are summed as logarithms, in these steps of an octave from this many octaves under a metre.
    SIZE_STEP: f32 = 0.5;
    SIZE_BIAS: f32 = 20.0;
    /// In `View::overlays`.
    SKELETONS: u32 = 1;
    LIMITS: u32 = 2;
    BY_RAGDOLL: u32 = Colouring::Ragdoll as u32;
    BY_MODE: u32 = Colouring::Mode as u32;
    BY_SPEED: u32 = Colouring::Speed as u32;
    BY_SLEEP: u32 = Colouring::Sleep as u32;
    BY_ERROR: u32 = Colouring::Error as u32;
}

pub(super) fn constants(body_split: Option<Split>) -> Constants {
    let mut constants = constants_with(shared_constants().with_split(body_split));
    constants.set("HULLS", true);
    constants
}

/// Adds the renderer's own.
pub(super) fn constants_with(mut constants: Constants) -> Constants {
    constants
        .extend(own_constants())
        .set("CASCADES", CASCADES as u32)
        .set("HISTOGRAM_BINS", HISTOGRAM_BINS as u32)
        .set("DIRECTIONS", DIRECTIONS as u32);
    constants
}

declare_structs! {
    struct Anchor {
        coarse: IVec3,
        _after_coarse: u32,
        rest: Vec3,
        _padding: u32,
    }
    struct Cascade {
        rows: [Vec4; 3],
        texel: f32,
        width: f32,
        _padding: [u32; 2],
    }
    struct View {
        eye: Anchor,
        right: Vec3,
        pixel: f32,
        up: Vec3,
        eye_height: f32,
        forward: Vec3,
        haze_distance: f32,
        to_sun: Vec3,
        ragdoll_size: f32,
        size: Vec2,
        grid_offset: Vec2,
        cascades: [Cascade; CASCADES],
        cascade_count: u32,
        colouring: u32,
        focus: u32,
        skin_distance: f32,
        overlays: u32,
        ragdolls: u32,
        last_step: u32,
        _padding: u32,
    }
    struct HistogramRange {
        low: Vec4,
        high: Vec4,
    }
    struct Histogram {
        log_sizes: u32,
        bins: [[u32; HISTOGRAM_BINS]; 3],
    }
    struct Probe {
        anchor: Anchor,
        inlier_low: Vec4,
        inlier_high: Vec4,
        directions: [Vec4; DIRECTIONS],
    }
    struct SkinBatch {
        rig: u32,
        members: u32,
        bindings: u32,
        draws_per_pass: u32,
        bone_row: u32,
        binding_row: u32,
        clip_row: u32,
        member_row: u32,
        last_clip: u32,
    }
    struct PassInstances {
        first_shown: u32,
        bindings: u32,
        highlight: u32,
    }
    struct MaterialBinding {
        colour: Vec4,
        map_rows: [Vec4; 12],
        emission: Vec3,
        cutoff: f32,
        varies: u32,
        roughness: f32,
        metallic: f32,
        normal_scale: f32,
    }
}

impl Anchor {
    /// `place` is in metres from the world's origin.
    pub(super) fn at(place: DVec3) -> Self {
        let unit = f64::from(POSITION_UNIT) * f64::from(1 << COARSE_SHIFT);
        // Half the range leaves room to subtract from any body's position.
        let coarse = (place / unit).round().as_ivec3().clamp(IVec3::MIN / 2, IVec3::MAX / 2);
        Self { coarse, _after_coarse: 0, rest: (place - coarse.as_dvec3() * unit).as_vec3(), _padding: 0 }
    }
}

#[test]
fn the_shaders_lay_these_structs_out_alike() {
    let mut constants = constants(None);
    constants.set("ENCODE_SRGB", true).set("CUTS_OUT", true).set("HAS_MAPS", true);
    let shaders =
        ["render/bounds/histogram", "render/bounds/extents", "render/skins/pose", "render/skins/cut_out"];
    let modules = shaders.map(|path| crate::gpu::shader::Source::assemble(path, &constants).text);
    crate::gpu::layout::assert_layouts(modules, STRUCTS);
}
