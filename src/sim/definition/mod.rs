//! What a world starts with, as plain data that has been validated.

mod animation;
mod capability;
mod contents;
mod event;
mod event_checks;
mod ids;
mod query;
mod reactions;
mod settings;
mod shot;
mod spawn;

pub(crate) use animation::Animation;
pub use capability::Capability;
pub(crate) use contents::Definition;
pub use event::{
    Action, Bodies, Event, Handhold, Mode, ModeChange, Play, Region, Selection, StartPose, Trigger,
};
pub(crate) use event_checks::check_route;
pub use ids::{RagdollId, RigId};
pub(crate) use query::Form;
pub use query::{ColliderSet, Query};
pub(crate) use reactions::{GROUND_TIMES, REACTION_STRENGTHS, REACTION_TIMES, check_get_up_clips};
pub use reactions::{Reaction, Reactions};
pub use settings::{Method, Quality, Solver, WorldSettings};
pub use shot::Shot;
pub(crate) use spawn::{DYING_TIMES, check_pose, check_scale, longest_body};
pub use spawn::{Spawn, WhenBlocked};
