//! The passive torques of a person's legs and shoulders, which their own weight says little about.

use glam::Vec3;

use super::part::Part;
use crate::character::anatomy::humanoid::Role;
use crate::rig::{Rig, Tendon};

/// The torques below are for a person whose mass times height is this many kilogram metres.
const PERSON: f32 = 75.0 * 1.8;
/// The degrees of flexion at which the hamstrings are taut with a straight knee, what each degree of the knee adds to
/// that, and their N m/rad.
const HAMSTRINGS: [f32; 3] = [35.0, 0.5, 180.0];
/// The degrees that thighs part freely, one forward and one back, and the N m/rad² that keep them from the splits.
const STRIDE: [f32; 2] = [65.0, 1500.0];
/// N m at the limits. The legs' must turn a body's weight aside, or it ends lying on its shins. The
/// shoulder's must let an arm hang from a T-pose.
const HIP: f32 = 120.0;
const KNEE: f32 = 150.0;
const SHOULDER: f32 = 3.0;
/// The rolling damping (1/s) of a head that has all of a figure's mass. A cartoon's is a ball that the rest would
/// somersault over, and that would rock for long.
const HEAD_ROLLING: f32 = 250.0;

/// Joint `i` holds part `i + 1`.
pub(super) fn add_human_tissue(rig: &mut Rig, parts: &[Part], height: f32) {
    let (mass, scale) = (rig.mass(), rig.mass() * height / PERSON);
    for (head, _) in rig.bodies.iter_mut().zip(parts).filter(|(_, part)| part.role == Some(Role::Head)) {
        head.rolling_damping = head.rolling_damping.max(HEAD_ROLLING * (head.mass / mass).powi(2));
    }
    for (joint, part) in rig.joints.iter_mut().zip(&parts[1..]) {
        let resistance = match part.role {
            Some(Role::Thigh) => HIP,
            Some(Role::Shin) => KNEE,
            Some(Role::UpperArm) => SHOULDER,
            _ => continue,
        };
        joint.settings.resistance = resistance * scale;
        if parts.iter().any(|next| next.parent == Some(joint.child) && next.role == Some(Role::Shin)) {
            let [reach, ratio, stiffness] = HAMSTRINGS;
            joint.tendon = Tendon {
                stride: STRIDE[0].to_radians(),
                stride_stiffness: STRIDE[1] * scale,
                ..Tendon::new(Vec3::Z * reach.to_radians(), ratio, stiffness * scale)
            };
        }
    }
}
