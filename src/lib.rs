//! A crowd ragdoll simulator whose physics runs in compute shaders on any GPU.
//!
//! Units are metres, kilograms, seconds and radians. Y is up and coordinates are right-handed, as in glTF.

#[cfg(feature = "window")]
mod app;
pub mod character;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod export;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
pub mod geometry;
mod gpu;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod host;
mod io;
pub mod level;
pub mod render;
pub mod rig;
pub mod run;
pub mod scene;
mod sim;

pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use export::{escaped, plot_against_count, short};
pub use glam;
pub use gpu::{AdapterInfo, Gpu, GpuOptions, adapters};
pub use sim::{
    Action, Bodies, BodyState, Capability, ErrorFigures, Event, EventKind, Figures, Handhold, LoggedEvent,
    Loss, Method, Mode, ModeChange, Play, Quality, RagdollId, RagdollState, Region, RigId, Selection, Solver,
    Spawn, SpeedFigures, StartPose, Trigger, WhenBlocked, World, WorldBuilder, WorldSettings,
};
pub use sim::{BodyRef, ClothShape, ColliderSet, Hit, Query, Shot, ShotResult, Target};
pub use sim::{BonePose, PendingPoses, PoseBuffer, Snapshot};
pub use sim::{Measure, Outcome, OutcomeFlags, WorstError};
pub use sim::{Reaction, Reactions};
pub use wgpu;
