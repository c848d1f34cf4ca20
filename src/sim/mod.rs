//! The simulation: a [`World`] of ragdolls whose state stays on the GPU. It reads and writes no files.
//!
//! Each module imports only from those before it: `layout`, `definition`, `pack`, `state`, `control`, `query`, `step`,
//! `metrics`, `snapshot`, `world`.

#[cfg(test)]
mod collide_tests;
mod control;
mod definition;
pub(crate) mod layout;
mod metrics;
#[cfg(test)]
mod operation_tests;
mod pack;
mod query;
#[cfg(test)]
pub(crate) mod shader_tests;
mod snapshot;
mod state;
mod step;
mod world;

pub use control::{EventKind, LoggedEvent};
pub use definition::{
    Action, Bodies, Capability, ColliderSet, Event, Handhold, Method, Mode, ModeChange, Play, Quality, Query,
    RagdollId, Reaction, Reactions, Region, RigId, Selection, Shot, Solver, Spawn, StartPose, Trigger,
    WhenBlocked, WorldSettings,
};
pub(crate) use definition::{
    DYING_TIMES, GROUND_TIMES, REACTION_STRENGTHS, REACTION_TIMES, check_get_up_clips, check_scale,
    longest_body,
};
pub(crate) use metrics::TimelinePoint;
pub use metrics::{ErrorFigures, Figures, Measure, Outcome, OutcomeFlags, SpeedFigures, WorstError};
#[cfg(test)]
pub(crate) use pack::body_split;
pub(crate) use pack::{Stature, check_fit, pack_clip};
pub(crate) use query::ColliderDrawList;
pub use query::{BodyRef, ClothShape, Hit, ShotResult, Target};
pub use snapshot::Snapshot;
pub use state::{BodyState, Loss, RagdollState};
pub(crate) use state::{BufferId, SkinBinding};
pub(crate) use world::Bulk;
#[cfg(feature = "window")]
pub(crate) use world::PROJECTILES;
pub use world::{BonePose, PendingPoses, PoseBuffer, World, WorldBuilder};
#[cfg(feature = "cli")]
pub(crate) use world::{Checkpoint, MAX_SHOTS};
