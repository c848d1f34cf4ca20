//! The structs and constants that the CPU and the shaders share. The shaders document the fields, and a
//! test compares the two layouts.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Quat, UVec3, Vec3};

use crate::gpu::shader::Constants;

/// Declares constants here, and for every shader.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $type = $value;)*

        pub(crate) fn shared_constants() -> Constants {
            let mut constants = Constants::default();
            $(constants.set(stringify!($name), $name);)*
            constants
        }
    };
}

/// Declares structs that mirror the shaders' of the same names. Fields that start with `_` are padding.
macro_rules! shared_structs {
    ($(struct $name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[derive(Clone, Copy, Debug, Pod, Zeroable)]
            #[repr(C)]
            pub(crate) struct $name {
                $(pub(crate) $field: $type,)*
            }
        )*

        /// Each struct's name, size, and fields with their offsets.
        #[cfg(test)]
        pub(super) const STRUCTS: &[(&str, usize, &[(&str, usize)])] = &[$(
            (stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*]),
        )*];
    };
}

shared_constants! {
    NONE: u32 = u32::MAX;
    /// Metres in one unit of a fixed-point position.
    POSITION_UNIT: f32 = 1.0 / (1 << 20) as f32;
    /// Metres from the origin to where a ragdoll is taken out, short of the 2,048 at which positions would wrap.
    WORLD_EDGE: f32 = 2000.0;
    /// A range, in radians or metres, that is never reached.
    UNLIMITED: f32 = 1e6;

    TEMPLATE_MASK: u32 = (1 << SPLIT_SHIFT) - 1;
    SPLIT_SHIFT: u32 = 15;
    MAX_SPLIT: u32 = (1 << 9) - 1;
    /// In `Body::info`: the lane belongs to a ragdoll that is in the world.
    LIVE: u32 = 1 << 24;
    /// The lane has a body that collides.
    SOLID: u32 = 1 << 25;
    NOT_FINITE: u32 = 1 << 26;
    LEFT_WORLD: u32 = 1 << 27;
    FAULTS: u32 = NOT_FINITE | LEFT_WORLD;

    /// In `JointTemplate::flags`: the two swing limits make one ellipse.
    CONE: u32 = 1;

    PLANE_VELOCITY: u32 = 0;
    PLANE_SPIN: u32 = 1;
    PLANE_GROUND: u32 = 2;
    PLANE_JOINT: u32 = 4;

    /// In `Status::full`.
    LINK_POOL: u32 = 1;
    NEIGHBOUR_POOL: u32 = 2;
    HALTED: u32 = 4;
    FIRST_PAIR_POOL: u32 = 8;
    PAIR_POOLS: u32 = !(FIRST_PAIR_POOL - 1);
    MAX_PAGES: u32 = 25;

    /// Histograms span 11 decades in bins that are 2% wide.
    SMALLEST_BINNED: f32 = 1e-7;
    BINS_PER_OCTAVE: f32 = 35.0;
    BINS: u32 = 1280;
    HISTOGRAM_GAP: u32 = 0;
    HISTOGRAM_LIMIT: u32 = 1;
    HISTOGRAM_OVERLAP: u32 = 2;
    HISTOGRAM_SPEED: u32 = 3;
    HISTOGRAMS: u32 = 4;
    SUM_BODIES: u32 = 0;
    SUM_JOINTS: u32 = 1;
    SUM_PRESENT: u32 = 2;
    SUM_LOST: u32 = 3;
    SUM_NOT_FINITE: u32 = 4;
    SUM_TUNNELLED: u32 = 5;
    SUM_HEIGHT: u32 = 6;
    SUM_HASH_LOW: u32 = 7;
    SUM_HASH_HIGH: u32 = 8;
    SUMS: u32 = 9;
    /// Metres in one unit of the sum of heights, and the units that are added to each term.
    HEIGHT_UNIT: f32 = 1.0 / (1 << 17) as f32;
    HEIGHT_BIAS: u32 = 1 << 29;
}

shared_structs! {
    struct Body {
        position: IVec3,
        info: u32,
        rotation: Quat,
        velocity: Vec3,
        inverse_mass: f32,
        spin: Vec3,
        scale: f32,
    }
    struct Shape {
        half_length: f32,
        radius: f32,
        inverse_across: f32,
        inverse_extra: f32,
    }
    struct JointTemplate {
        parent_anchor: Vec3,
        parent: u32,
        child_anchor: Vec3,
        child: u32,
        parent_frame: Quat,
        child_frame: Quat,
        angular_range: Vec3,
        colour: u32,
        next_end: [u32; 2],
        friction: f32,
        flags: u32,
    }
    struct Template {
        shape: Shape,
        linear_damping: f32,
        angular_damping: f32,
        index: u32,
        first_end: u32,
        body_count: u32,
        mass_share: f32,
        rig_size: f32,
        lane_count: u32,
        excluded: [u32; 8],
        joint: JointTemplate,
    }
    struct Slot {
        value: Vec3,
        word: u32,
    }
    struct Pair {
        impulse: Vec3,
        partner: u32,
    }
    struct PackedBox {
        sides: UVec3,
        word: u32,
    }
    struct Group {
        low: IVec3,
        key: u32,
        high: IVec3,
        next: u32,
        level: u32,
        first_neighbour: u32,
        neighbour_count: u32,
        _padding: u32,
    }
    struct Link {
        group: u32,
        next: u32,
    }
    struct Job {
        gravity: Vec3,
        h: f32,
        dt: f32,
        inverse_h: f32,
        friction: f32,
        has_ground: u32,
        colours: u32,
        sweeps: u32,
        step: u32,
        row_length: u32,
        workgroups: u32,
        cell_mask: u32,
        finest_cell: u32,
        final_pools: u32,
        since_mark: f32,
        two: u32,
        _padding: [u32; 2],
    }
    struct Page {
        first_workgroup: u32,
        workgroups: u32,
        index: u32,
        pool: u32,
    }
    struct Status {
        full: u32,
        groups: u32,
        levels: u32,
        links: u32,
        neighbours: u32,
        dropped: u32,
        unfinished: u32,
        pairs: [u32; MAX_PAGES as usize],
    }
    struct Histogram {
        largest: u32,
        bins: [u32; BINS as usize],
    }
    struct Tally {
        sums: [u32; SUMS as usize],
        height_carry: u32,
        histograms: [Histogram; HISTOGRAMS as usize],
    }
}
