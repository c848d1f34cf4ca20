//! The simulation: a [`World`] of ragdolls whose state stays on the GPU. It reads and writes no files.

mod buffers;
mod builder;
mod clips;
#[cfg(test)]
mod collide_tests;
mod commands;
mod event;
mod event_checks;
mod features;
mod figures;
mod jobs;
mod joint_templates;
mod kernels;
pub(crate) mod layout;
mod log;
#[cfg(test)]
mod operations;
mod outcomes;
mod overwrites;
mod plan;
mod planes;
mod pose_buffer;
mod posing;
mod query;
mod recording;
#[cfg(feature = "window")]
mod replay;
mod room;
mod script;
mod settings;
mod slices;
mod slots;
mod snapshot;
mod solids;
mod spawn;
mod state;
mod templates;
mod timing;
mod traffic;
mod upload;
mod world;

pub use builder::{RagdollId, RigId, WorldBuilder};
pub(crate) use clips::pack_clip;
pub use event::{Action, Bodies, Event, Mode, ModeChange, Play, Region, Selection, StartPose, Trigger};
pub(crate) use figures::Moment;
pub use figures::{ErrorFigures, Figures, SpeedFigures};
pub use log::{Happening, Logged};
pub use outcomes::{Flags, Measure, Outcome, Worst};
pub use pose_buffer::{BonePose, PendingPoses, PoseBuffer};
pub(crate) use posing::Puppetry;
pub(crate) use query::Parts;
pub use query::{BodyRef, ClothShape, ColliderSet, Hit, Query, Shot, ShotResult, Target};
pub(crate) use room::check_fit;
pub use settings::{Method, Quality, Solver, WorldSettings};
pub use snapshot::Snapshot;
pub use spawn::{Spawn, WhenBlocked};
pub use state::{BodyState, Loss, RagdollState};
pub use world::World;

/// Constants that a shader can be compiled with.
#[cfg(test)]
pub(crate) fn constants_for(shader: &str) -> crate::gpu::shader::Constants {
    match query::SHADERS.contains(&shader) {
        true => query::constants(64, true, true),
        false => features::Features::default().constants(64),
    }
}
