//! Where each column of `solver_state` is. `shaders/sim/solver_state.wgsl` says what they hold.

use super::features::Features;
use super::rig_features::{RigFeatures, Switch};
use crate::gpu::shader::Constants;
use crate::sim::layout::{CACHED_PAIRS, COLUMN_JOINT};

/// The first column of each thing that a world has.
#[derive(Default)]
pub(crate) struct Columns {
    pub(crate) count: u32,
    /// These count from a joint's first column: the anchor, the limits, friction, the drive, and the linear limits and drive.
    pub(crate) multipliers: [Option<u32>; 6],
    pub(crate) control: Option<u32>,
    pub(crate) target: Option<u32>,
    pub(crate) factors: Option<u32>,
    pub(crate) motor: Option<u32>,
    pub(crate) yielded: Option<u32>,
    pub(crate) allowance: Option<u32>,
    pub(crate) limb: Option<u32>,
    pub(crate) hit: Option<u32>,
    pub(crate) statics: Option<u32>,
    pub(crate) manifolds: Option<u32>,
    pub(crate) sleep_poses: Option<u32>,
    pub(crate) cached_pairs: Option<u32>,
    /// As the shaders call them.
    pub(crate) named: Vec<(&'static str, u32)>,
}

impl Columns {
    pub(crate) fn of(features: Features) -> Self {
        let (mut columns, contacts) = (Self::default(), features.contacts);
        columns.multipliers = [
            columns.add("JOINT_ANCHOR", 1, true),
            columns.add("JOINT_LIMITS", 1, true),
            columns.add("JOINT_FRICTION", 1, features.rigs.has(Switch::Friction)),
            columns.add("JOINT_DRIVE", 1, features.rigs.has(Switch::Drives)),
            columns.add("JOINT_LINEAR_LIMITS", 1, features.rigs.has(Switch::Sliding)),
            columns.add("JOINT_LINEAR_DRIVE", 1, features.rigs.has(Switch::Sliding)),
        ];
        let per_joint = columns.count;
        columns.add("JOINT_COLUMNS", COLUMN_JOINT, true);
        columns.control = columns.add("COLUMN_CONTROL", per_joint, features.rigs.has(Switch::ControlJoints));
        columns.target = columns.add("COLUMN_TARGET", 4, features.rigs.has(Switch::ControlJoints));
        columns.factors = columns.add("COLUMN_FACTORS", 1, features.factors);
        columns.motor = columns.add("COLUMN_MOTOR", 2, features.animation);
        columns.yielded = columns.add("COLUMN_YIELD", 1, features.animation);
        columns.allowance = columns.add("COLUMN_ALLOWANCE", 1, features.animation);
        columns.add("COLUMN_GOAL", 2, features.agents);
        columns.limb = columns.add("COLUMN_LIMB", 1, features.agents);
        columns.hit = columns.add("COLUMN_HIT", 1, features.hits);
        columns.add("COLUMN_SWEEP_VELOCITY", 1, contacts.swept || contacts.level);
        columns.statics = columns.add("COLUMN_STATICS", contacts.static_columns(), contacts.has_statics());
        columns.manifolds = columns.add("COLUMN_MANIFOLDS", 2, contacts.shapes);
        columns.add("COLUMN_COMPLEX", 5, contacts.has_complex_pairs());
        columns.sleep_poses = columns.add("COLUMN_SLEEP_POSES", 4, features.sleep);
        columns.cached_pairs = columns.add("COLUMN_CACHED_PAIRS", CACHED_PAIRS, features.sleep);
        columns.add("COLUMNS", 0, true);
        columns
    }

    /// Names the next column, and takes `size` from there if they are needed.
    fn add(&mut self, name: &'static str, size: u32, is_needed: bool) -> Option<u32> {
        let first = self.count;
        self.named.push((name, first));
        self.count += if is_needed { size } else { 0 };
        is_needed.then_some(first)
    }
}

/// All that a world's kernels are compiled with, or the kernel of one class.
pub(crate) fn shader_constants(features: Features, class: Option<RigFeatures>, lanes: usize) -> Constants {
    let mut constants = features.constants(class);
    constants.set("LANES", lanes as u32).set("TOLERANCE_SCALE", 1.0).set("PASS_PARITY", 0_u32);
    for (name, column) in Columns::of(features).named {
        constants.set(name, column);
    }
    constants
}
