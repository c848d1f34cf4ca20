//! The capsules of an average person, for a humanoid that has no mesh.

use glam::Vec3;

use super::capsule::Capsule;
use super::part::Part;
use crate::character::anatomy::humanoid::{Humanoid, Role};
use crate::character::anatomy::tree::Tree;

pub(super) fn average_capsule(tree: &Tree, humanoid: &Humanoid, part: &Part) -> Option<Capsule> {
    // A person's shoulders are three quarters of their height above their ankles.
    let [shoulder, _, _] = humanoid.arms[0].points(tree);
    let [hip, knee, ankle] = humanoid.legs[0].points(tree);
    let height = ((shoulder - hip).dot(humanoid.up).abs() + hip.distance(knee) + knee.distance(ankle)) / 0.76;
    let [up, forward, left] = [humanoid.up, humanoid.forward, humanoid.left].map(|axis| axis * height);
    let limb = |radius: f32| Capsule::along_bone(part.origin, part.span, radius * height);
    let about = |centre: Vec3, half: Vec3, radius: f32| Capsule {
        ends: [centre - half, centre + half],
        radius: radius * height,
    };
    let rise = humanoid.up * part.span.dot(humanoid.up).max(0.0);
    Some(match part.role? {
        Role::Pelvis => about(part.origin + 0.2 * rise, 0.034 * left, 0.062),
        Role::Abdomen => about(part.origin + 0.5 * rise, 0.028 * left, 0.058),
        Role::Chest => about(
            part.origin + 0.62 * humanoid.up * (shoulder - part.origin).dot(humanoid.up),
            0.028 * left,
            0.075,
        ),
        Role::Head => about(part.origin + 0.035 * up, 0.025 * up, 0.052),
        Role::UpperArm => limb(0.026),
        Role::Forearm => limb(0.022),
        Role::Hand => {
            Capsule::along_bone(part.origin, part.span.normalize_or_zero() * 0.09 * height, 0.019 * height)
        }
        Role::Thigh => limb(0.041),
        Role::Shin => limb(0.029),
        Role::Foot => about(part.origin + 0.035 * forward - 0.022 * up, 0.045 * forward, 0.022),
    })
}
