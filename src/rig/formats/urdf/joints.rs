//! A URDF joint as MuJoCo's hinges, slides and balls.

use glam::Vec3;

use super::{child, like, numbers};
use crate::error::{Result, find_by_name};
use crate::io::xml::{Element, numbers_text};
use crate::rig::formats::warnings::Warnings;

/// The last is Bullet's own.
const TYPES: [&str; 7] = ["fixed", "revolute", "continuous", "prismatic", "planar", "floating", "spherical"];

pub(super) fn dofs(joint: &Element, warnings: &mut Warnings) -> Result<Vec<Element>> {
    let kind =
        TYPES[find_by_name("type", joint.required("type")?, TYPES).map_err(|error| joint.locate(error))?];
    let setting = |element: &str, name: &str| -> Result<Option<f32>> {
        Ok(child(joint, element)
            .map(|element| numbers(element, name))
            .transpose()?
            .flatten()
            .map(|[value]| value))
    };
    if child(joint, "mimic").is_some() {
        warnings.add("these joints mimic no other, and move freely", joint.get("name").unwrap_or("<joint>"));
    }
    let axis = child(joint, "axis")
        .map(|axis| numbers(axis, "xyz"))
        .transpose()?
        .flatten()
        .map_or(Vec3::X, Vec3::from);
    let [friction, damping] = [setting("dynamics", "friction")?, setting("dynamics", "damping")?];
    let dof = |kind: &str, axis: Vec3| {
        like("joint", joint)
            .with("type", kind)
            .with("axis", numbers_text(axis.to_array()))
            .with("frictionloss", numbers_text([friction.unwrap_or(0.0)]))
            .with("damping", numbers_text([damping.unwrap_or(0.0)]))
    };
    let [low, high] = [setting("limit", "lower")?, setting("limit", "upper")?];
    let range = low.or(high).map(|_| [low.unwrap_or(0.0), high.unwrap_or(0.0)]);
    // A range that falls is Bullet's way to say that there is none.
    let limited = |kind: &str| match range {
        Some([low, high]) if low == high => Vec::new(),
        Some([low, high]) if low < high => vec![dof(kind, axis).with("range", numbers_text([low, high]))],
        _ => vec![dof(kind, axis)],
    };
    Ok(match kind {
        "fixed" => Vec::new(),
        "revolute" => limited("hinge"),
        "continuous" => vec![dof("hinge", axis)],
        "prismatic" => limited("slide"),
        "planar" => {
            let (u, v) = axis.normalize_or(Vec3::X).any_orthonormal_pair();
            vec![dof("hinge", axis), dof("slide", u), dof("slide", v)]
        }
        "floating" => vec![like("freejoint", joint)],
        _ => vec![dof("ball", Vec3::X)],
    })
}
