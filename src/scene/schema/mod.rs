//! What a scene file may say: a struct for each table, and the rules among its keys.
//!
//! A new key is a field of its table's struct. The properties of bodies, colliders and joints come from
//! [`crate::rig::properties`] instead. `schemas/scene.json` is generated from both.

mod camera;
mod collider;
mod conflicts;
mod crowd;
mod event;
mod file;
mod joint_values;
#[cfg(test)]
mod json_schema;
mod keys;
mod layers;
mod level;
mod overrides;
mod prop;
mod reactions;
mod region;
mod rig;
mod shot;
mod steering;
mod tables;
mod values;

pub(super) use camera::{CameraKind, CameraTable};
pub(super) use collider::{ColliderTable, ShapeName};
pub(super) use conflicts::{Conflict, first_conflict};
pub(super) use crowd::{CrowdTable, DeadTable, Layout, OnLevel, Place};
pub(super) use event::{EventTable, GroupRef, Hold, Indices, Springs, Strength};
pub(super) use file::{HEADERS, SceneFile, VERSION};
pub(super) use keys::{LAYER, MASK};
pub(super) use level::{LevelShape, LevelTable};
pub(super) use overrides::{Overrides, Setting};
pub(super) use prop::PropTable;
pub(super) use region::RegionTable;
pub(super) use rig::{BodyTable, JointTable, shared_joint_properties};
pub(super) use shot::ShotTable;
pub(super) use steering::{Grip, Steering};
pub(super) use tables::TableOnly;
pub(super) use values::{Finite, Fraction, OneOrMore, Vector};
