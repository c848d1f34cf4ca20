//! The figures that say how good the physics was.

use serde::Serialize;

/// One kind of error over a run. Percentiles are over all joints or bodies after one step, to within 1%.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ErrorFigures {
    /// The 99th percentile after the worst step.
    pub worst_p99: f64,
    /// The largest after any step.
    pub worst: f64,
    /// The 99th percentile at the end.
    pub end_p99: f64,
}

/// The speeds of all bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpeedFigures {
    /// The median.
    pub median: f64,
    /// The 99th percentile.
    pub p99: f64,
}

/// What a world is, and how good its physics has been.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// Ragdolls, whether or not they are still in the world.
    pub ragdolls: u64,
    /// Their bodies.
    pub bodies: u64,
    /// Their joints.
    pub joints: u64,
    /// Steps taken.
    pub steps: u32,
    /// Substeps in each.
    pub substeps: u32,
    /// The size of the world's buffers.
    pub gpu_mib: f64,
    /// Sixteen hexadecimal digits of the final state; the same input gives the same on one adapter and driver.
    pub hash: String,
    /// Whether no ragdoll has turned to NaN or infinity.
    pub finite: bool,
    /// Ragdolls in the world at the end.
    pub present: u64,
    /// Those of them that are asleep.
    pub asleep: u64,
    /// Those of them whose root is controlled: the ones still on their feet.
    pub controlled: u64,
    /// Ragdolls whose health has run out.
    pub dead: u64,
    /// Ragdolls that are not dead, and whose root is freer than it began: limp, or powered where it was controlled.
    pub knocked_down: u64,
    /// Controlled characters that stand at their goal.
    pub arrived: u64,
    /// The times that a controlled character has been knocked down alive.
    pub falls: u64,
    /// The times that one has got back on its feet.
    pub get_ups: u64,
    /// Joints that have broken, of the ragdolls in the world.
    pub broken_joints: u64,
    /// Ragdolls taken out because they were not finite or reached the world's edge.
    pub lost: u64,
    /// Contacts that memory had no room for, over all steps.
    pub dropped_contacts: u64,
    /// Ragdolls that passed through something solid, or end on its wrong side. A limb that dips in and out does not count.
    pub tunnelled: u64,
    /// Ragdolls that end with an overlap or a joint's gap of over 3% of their size.
    pub stuck: u64,
    /// Limp ragdolls that end with a part moving at over 0.1 m/s, though they have gone nowhere for 2 s.
    pub twitching: u64,
    /// Ragdolls that gained 8 m/s within 0.1 s, more than gravity gives, with no event or shot to push them.
    pub flung: u64,
    /// Ragdolls that end with a joint over 5° past its limit.
    pub bent_backwards: u64,
    /// Bipeds that end in a pose that no person would hold, such as the splits.
    pub contorted: u64,
    /// The time since which all but the controlled ragdolls have been asleep, if they are.
    pub seconds_to_sleep: Option<f64>,
    /// The distance between a joint's anchors.
    pub gap_mm: ErrorFigures,
    /// The angle past a joint's limits.
    pub limit_deg: ErrorFigures,
    /// A body's deepest overlap with anything that it collides with.
    pub overlap_mm: ErrorFigures,
    /// Speeds since [`World::mark`](crate::World::mark): jitter and creep.
    pub end_speed_mm_s: SpeedFigures,
    /// The mean height of the ragdolls' centres of mass.
    pub end_height_m: f64,
    /// The median over the solid characters of the mean speed of their planted feet, if any has had one.
    pub foot_slide_mm_s: Option<f64>,
    /// The most of them in a square metre round any one, if there were any.
    pub peak_density: Option<f64>,
    /// The greatest force that has squeezed one of them, in newtons.
    pub peak_crush_n: Option<f64>,
}
