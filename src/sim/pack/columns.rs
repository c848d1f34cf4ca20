//! Where each plane of `own` is. `shaders/sim/own.wgsl` says what they hold.

use super::features::Features;
use super::layout::{PARKED_PAIRS, PLANE_JOINT};

/// The first plane of each thing that a world has.
#[derive(Default)]
pub(super) struct Planes {
    pub(super) count: u32,
    /// These count from a joint's first plane: the anchor, the limits, friction, the drive, and the linear limits and drive.
    pub(super) multipliers: [Option<u32>; 6],
    pub(super) control: Option<u32>,
    pub(super) target: Option<u32>,
    pub(super) traits: Option<u32>,
    pub(super) motor: Option<u32>,
    pub(super) yielded: Option<u32>,
    pub(super) hit: Option<u32>,
    pub(super) statics: Option<u32>,
    pub(super) manifolds: Option<u32>,
    pub(super) notes: Option<u32>,
    pub(super) parked: Option<u32>,
    /// As the shaders call them.
    pub(super) named: Vec<(&'static str, u32)>,
}

impl Planes {
    pub(super) fn of(features: Features) -> Self {
        let (mut planes, contacts) = (Self::default(), features.contacts);
        planes.multipliers = [
            planes.add("JOINT_ANCHOR", 1, true),
            planes.add("JOINT_LIMITS", 1, true),
            planes.add("JOINT_FRICTION", 1, features.friction),
            planes.add("JOINT_DRIVE", 1, features.drives),
            planes.add("JOINT_LINEAR_LIMITS", 1, features.sliding),
            planes.add("JOINT_LINEAR_DRIVE", 1, features.sliding),
        ];
        let per_joint = planes.count;
        planes.add("JOINT_PLANES", PLANE_JOINT, true);
        planes.control = planes.add("PLANE_CONTROL", per_joint, features.control_joints);
        planes.target = planes.add("PLANE_TARGET", 4, features.control_joints);
        planes.traits = planes.add("PLANE_TRAITS", 1, features.traits);
        planes.motor = planes.add("PLANE_MOTOR", 2, features.animation);
        planes.yielded = planes.add("PLANE_YIELD", 1, features.animation);
        planes.hit = planes.add("PLANE_HIT", 1, features.hits);
        planes.add("PLANE_COURSE", 1, contacts.swept);
        planes.statics = planes.add("PLANE_STATICS", contacts.static_planes(), contacts.has_statics());
        planes.manifolds = planes.add("PLANE_MANIFOLDS", 2, contacts.shapes);
        planes.notes = planes.add("PLANE_NOTES", 4, features.sleep);
        planes.parked = planes.add("PLANE_PARKED", PARKED_PAIRS, features.sleep);
        planes.add("PLANES", 0, true);
        planes
    }

    /// Names the next plane, and takes `size` from there if they are needed.
    fn add(&mut self, name: &'static str, size: u32, is_needed: bool) -> Option<u32> {
        let first = self.count;
        self.named.push((name, first));
        self.count += if is_needed { size } else { 0 };
        is_needed.then_some(first)
    }
}
