//! MuJoCo's MJCF. `docs/reference/formats.md` says what carries over.

mod attributes;
mod bodies;
mod geoms;
mod include;
mod joints;
mod meshes;
mod read;
mod unread;
mod write;

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3};

pub(super) use include::expand_includes;
pub(super) use meshes::read_mesh;
pub(super) use read::read;
pub(super) use write::write;

use crate::geometry::Pose;

/// From MuJoCo's world, where Z is up, to model space.
const Y_UP: Pose = Pose::new(Vec3::ZERO, Quat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2));
/// Turns a shape's axis, X, onto a geom's, Z.
const ALONG_Z: Pose = Pose::new(Vec3::ZERO, Quat::from_xyzw(0.0, -FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2));
