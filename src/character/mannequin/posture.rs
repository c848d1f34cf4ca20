//! A pose in the terms that motion is written in, and clips baked from it. Angles here are in degrees.

use glam::{EulerRot, Mat3, Quat, Vec3, Vec4, vec3};

use super::bones::*;
use crate::character::{Channel, Clip, Interpolation, Property};

/// The middle of the round of the heel, from the ankle, in metres. Its height above the sole is its radius.
const HEEL: Vec3 = vec3(0.0, -0.052, -0.034);
const ANKLE_HEIGHT: f32 = offset(HIPS).y + offset(THIGH).y + offset(SHIN).y + offset(FOOT).y;

/// Each triple of angles bends forward, turns to the left and leans to the right.
#[derive(Clone, Copy)]
pub(super) struct Posture {
    /// In model space.
    pub(super) hips: Vec3,
    pub(super) pelvis: Vec3,
    /// Shared between the two joints of the back.
    pub(super) back: Vec3,
    /// Shared between the neck and the head.
    pub(super) head: Vec3,
    /// Left, then right. Both are described as if they were the left.
    pub(super) arms: [Arm; 2],
    pub(super) feet: [Foot; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    /// From hanging: forward, out to the side, and turned outward about its own length.
    pub(super) shoulder: Vec3,
    pub(super) elbow: f32,
    /// Toward the palm.
    pub(super) wrist: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// In model space. The leg bends to reach it.
    pub(super) ankle: Vec3,
    /// Heel up.
    pub(super) pitch: f32,
    /// Toes outward.
    pub(super) turn: f32,
    /// The whole leg fallen outward, about the line from the hip to the ankle.
    pub(super) splay: f32,
    /// Toes bent up.
    pub(super) toes: f32,
}

impl Foot {
    /// A foot that stood flat with its ankle above `footprint`, and has rolled back on its heel or up on its toes.
    pub(super) fn planted(footprint: Vec3, pitch: f32, turn: f32) -> Self {
        let angle = pitch.to_radians();
        let (pivot, rolled) =
            if pitch > 0.0 { (offset(TOE), 0.0) } else { (HEEL, angle * (ANKLE_HEIGHT + HEEL.y)) };
        let shift = pivot + Vec3::Z * rolled - Quat::from_rotation_x(angle) * pivot;
        let ankle = footprint + Vec3::Y * ANKLE_HEIGHT + Quat::from_rotation_y(turn.to_radians()) * shift;
        Self { ankle, pitch, turn, splay: 0.0, toes: pitch.max(0.0) }
    }
}

fn turned(order: EulerRot, degrees: [f32; 3]) -> Quat {
    let [first, second, third] = degrees.map(f32::to_radians);
    Quat::from_euler(order, first, second, third)
}

fn about_x(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

impl Posture {
    /// Each bone's rotation in its parent's frame.
    fn rotations(&self) -> [Quat; BONE_COUNT] {
        let bent = |angles: Vec3| turned(EulerRot::XYZ, angles.to_array());
        let mut rotations = [Quat::IDENTITY; BONE_COUNT];
        rotations[..SHOULDER].copy_from_slice(
            &[self.pelvis, self.back / 2.0, self.back / 2.0, self.head / 2.0, self.head / 2.0].map(bent),
        );
        for (side, (arm, foot)) in Side::BOTH.into_iter().zip(self.arms.iter().zip(&self.feet)) {
            let leg = foot.leg_rotations(side.point(self.hips), side.rotation(rotations[HIPS]));
            for (bone, rotation) in (SHOULDER..).zip(arm.rotations().into_iter().chain(leg)) {
                rotations[side.bone(bone)] = side.rotation(rotation);
            }
        }
        rotations
    }
}

impl Arm {
    /// Of the shoulder, upper arm, forearm and hand.
    fn rotations(&self) -> [Quat; 4] {
        /// The collarbone follows the arm by this fraction of its angles.
        const FOLLOW: f32 = 0.12;
        let Vec3 { x: forward, y: out, z: twist } = self.shoulder;
        let collar =
            turned(EulerRot::XYZ, [0.0, -FOLLOW * forward, FOLLOW * (out - ARM_SPREAD.to_degrees())]);
        let upper_arm = collar.inverse() * turned(EulerRot::XZY, [-forward, out, twist]);
        [collar, upper_arm, about_x(-self.elbow), Quat::from_rotation_z(-self.wrist.to_radians())]
    }
}

impl Foot {
    /// Of the thigh, shin, foot and toe. The two bones of the leg are equally long.
    fn leg_rotations(&self, hips: Vec3, pelvis: Quat) -> [Quat; 4] {
        let to_hip = hips + pelvis * offset(THIGH) - self.ankle;
        let half_bend = (to_hip.length() / -(offset(SHIN).y + offset(FOOT).y)).min(1.0).acos();
        let up = to_hip.normalize();
        let heading = Quat::from_rotation_y(self.turn.to_radians());
        let splay = Quat::from_axis_angle(up, self.splay.to_radians());
        let hinge = splay * (heading * Vec3::X).reject_from_normalized(up).normalize();
        let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
        let (thigh, knee) =
            (straight * Quat::from_rotation_x(-half_bend), Quat::from_rotation_x(2.0 * half_bend));
        let foot = splay * heading * about_x(self.pitch);
        [pelvis.inverse() * thigh, knee, (thigh * knee).inverse() * foot, about_x(-self.toes)]
    }
}

/// A clip of `spans + 1` evenly spaced keys, given the posture at each share of its duration.
pub(super) fn bake(name: &str, duration: f32, spans: usize, posture: impl Fn(f32) -> Posture) -> Clip {
    let shares = (0..=spans).map(|key| key as f32 / spans as f32);
    let times: Vec<f32> = shares.clone().map(|share| share * duration).collect();
    let postures: Vec<Posture> = shares.map(posture).collect();
    let rotations: Vec<[Quat; BONE_COUNT]> = postures.iter().map(Posture::rotations).collect();
    let channel = |bone: usize, property: Property, values: Vec<Vec4>| Channel {
        bone,
        property,
        interpolation: Interpolation::Linear,
        times: times.clone(),
        values,
    };
    let travel =
        channel(HIPS, Property::Translation, postures.iter().map(|key| key.hips.extend(0.0)).collect());
    let turns = (0..BONE_COUNT).map(|bone| {
        channel(bone, Property::Rotation, rotations.iter().map(|key| key[bone].into()).collect())
    });
    Clip::new(name, [travel].into_iter().chain(turns).collect())
}
