//! Turns a definition into a plan: where everything goes on the GPU, the tables that never change there, and which
//! kernels are needed.

mod capacity;
mod classes;
mod clips;
mod colliders;
mod columns;
mod contact_features;
mod event_compiler;
mod event_table;
mod features;
mod gaits;
mod joint_templates;
mod level;
mod limbs;
mod plan;
mod queries;
mod rig_features;
mod rigs;
mod root_motion;
mod solids;
mod templates;
mod walker;

#[cfg(test)]
pub(crate) use capacity::body_split;
pub(crate) use capacity::check_fit;
pub(crate) use clips::{first_host_poses, pack_clip, pose_rows};
#[cfg(test)]
pub(crate) use colliders::surface_row;
pub(crate) use colliders::{GeometryRows, Part, row};
#[cfg(test)]
pub(crate) use columns::shader_constants;
pub(crate) use event_compiler::{EventCompiler, mode_bits};
pub(crate) use event_table::{COMMAND_RULES, EventTable, RULE_ROWS};
pub(crate) use features::Features;
#[cfg(test)]
pub(crate) use level::level_rows;
pub(crate) use plan::{PlacedRagdoll, Plan};
#[cfg(feature = "cli")]
pub(crate) use queries::ShotSchedule;
pub(crate) use queries::pack_query;
pub(crate) use rigs::PlacedRig;
pub(crate) use templates::lane_count;
pub(crate) use walker::Stature;
