//! The mannequin's skeleton. Each limb bone points down its own -Y, and knees and elbows turn about X.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec3, vec3};

use crate::character::{Bone, Skeleton, Transform};

pub(super) const HIPS: usize = 0;
pub(super) const SPINE: usize = 1;
pub(super) const CHEST: usize = 2;
pub(super) const NECK: usize = 3;
pub(super) const HEAD: usize = 4;
// These are the left side's; `Side::bone` gives either.
pub(super) const SHOULDER: usize = 5;
pub(super) const UPPER_ARM: usize = 6;
pub(super) const FOREARM: usize = 7;
pub(super) const HAND: usize = 8;
pub(super) const THIGH: usize = 9;
pub(super) const SHIN: usize = 10;
pub(super) const FOOT: usize = 11;
pub(super) const TOE: usize = 12;
const BONES_PER_SIDE: usize = 8;
pub(super) const BONE_COUNT: usize = SHOULDER + 2 * BONES_PER_SIDE;

/// How far the arms stand out from hanging at rest, in radians: midway in their range, so the skin holds.
pub(super) const ARM_SPREAD: f32 = FRAC_PI_4;

/// Name, VRM role, parent, and place in the parent's frame in metres.
const BONES: [(&str, &str, Option<usize>, Vec3); SHOULDER + BONES_PER_SIDE] = [
    ("hips", "hips", None, vec3(0.0, 0.98, 0.0)),
    ("spine", "spine", Some(HIPS), vec3(0.0, 0.12, -0.005)),
    ("chest", "chest", Some(SPINE), vec3(0.0, 0.17, -0.005)),
    ("neck", "neck", Some(CHEST), vec3(0.0, 0.25, -0.015)),
    ("head", "head", Some(NECK), vec3(0.0, 0.11, 0.02)),
    ("shoulder", "Shoulder", Some(CHEST), vec3(0.03, 0.19, 0.0)),
    ("upper_arm", "UpperArm", Some(SHOULDER), vec3(0.155, -0.015, -0.005)),
    ("forearm", "LowerArm", Some(UPPER_ARM), vec3(0.0, -0.295, 0.0)),
    ("hand", "Hand", Some(FOREARM), vec3(0.0, -0.255, 0.0)),
    ("thigh", "UpperLeg", Some(HIPS), vec3(0.092, -0.04, 0.0)),
    ("shin", "LowerLeg", Some(THIGH), vec3(0.0, -0.43, 0.0)),
    ("foot", "Foot", Some(SHIN), vec3(0.0, -0.43, 0.0)),
    ("toe", "Toes", Some(FOOT), vec3(0.0, -0.06, 0.135)),
];

/// A trunk or left bone's place in its parent's frame.
pub(super) const fn offset(bone: usize) -> Vec3 {
    BONES[bone].3
}

/// Everything is described for the left side, which is +X, and mirrored for the right.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub(super) fn bone(self, left: usize) -> usize {
        if self == Self::Right && left >= SHOULDER { left + BONES_PER_SIDE } else { left }
    }

    pub(super) fn point(self, left: Vec3) -> Vec3 {
        if self == Self::Right { left.with_x(-left.x) } else { left }
    }

    pub(super) fn rotation(self, left: Quat) -> Quat {
        if self == Self::Right { Quat::from_xyzw(left.x, -left.y, -left.z, left.w) } else { left }
    }
}

pub(super) fn skeleton() -> Skeleton {
    let bone = |side: Side, index: usize| {
        let (name, role, parent, offset) = BONES[index];
        let (suffix, prefix) = match side {
            _ if index < SHOULDER => ("", ""),
            Side::Left => ("_l", "left"),
            Side::Right => ("_r", "right"),
        };
        let rotation = if index == UPPER_ARM { Quat::from_rotation_z(ARM_SPREAD) } else { Quat::IDENTITY };
        Bone {
            name: format!("{name}{suffix}"),
            parent: parent.map(|parent| side.bone(parent)),
            rest: Transform {
                translation: side.point(offset),
                rotation: side.rotation(rotation),
                scale: Vec3::ONE,
            },
            humanoid: Some(format!("{prefix}{role}")),
        }
    };
    let left = (0..BONES.len()).map(|index| bone(Side::Left, index));
    Skeleton { bones: left.chain((SHOULDER..BONES.len()).map(|index| bone(Side::Right, index))).collect() }
}
