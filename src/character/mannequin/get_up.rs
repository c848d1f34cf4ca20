//! Getting up from the front and from the back. Both end as `idle` starts. Keys are in seconds, metres and degrees.

use glam::Vec3;

use super::bones::{CHEST, FOREARM, HAND, SHOULDER, SPINE, UPPER_ARM, offset};
use super::curve::{curve, path};
use super::gaits::{STANDING_FOOTPRINT, STANDING_TURN, standing};
use super::posture::{Arm, Foot, Posture, bake};
use crate::character::Clip;

const SECONDS: f32 = 2.4;
const KEYS: usize = 72;
/// The height of a wrist whose hand is on the ground.
const WRIST_HEIGHT: f32 = 0.06;

pub(in crate::character) fn get_up_clips() -> [Clip; 2] {
    let end = standing(0.0);
    let clip = |name: &str, posture: fn(&Posture, f32) -> Posture| {
        // The keys end at the origin, but root motion counts from the start.
        let shift = Vec3::Z * (end.hips.z - posture(&end, 0.0).hips.z);
        bake(name, SECONDS, KEYS, |share| {
            let own = posture(&end, share * SECONDS);
            Posture {
                hips: own.hips + shift,
                feet: own.feet.map(|foot| Foot { ankle: foot.ankle + shift, ..foot }),
                ..own
            }
        })
    };
    [clip("get_up_front", from_front), clip("get_up_back", from_back)]
}

/// It pushes up on to its hands and knees, brings its left foot under it, and stands.
#[rustfmt::skip]
fn from_front(end: &Posture, time: f32) -> Posture {
    let mut posture = Posture {
        hips: path(time, [
            (0.0, [0.0, 0.125, 0.2]), (0.4, [0.0, 0.2, 0.14]), (0.9, [0.0, 0.47, -0.2]), (1.4, [0.02, 0.52, -0.27]),
            (1.85, [0.04, 0.78, -0.14]), (SECONDS, end.hips.into()),
        ]),
        pelvis: path(time, [
            (0.0, [90.0, 0.0, 0.0]), (0.4, [78.0, 0.0, 0.0]), (0.9, [76.0, 0.0, 0.0]), (1.4, [50.0, -8.0, 0.0]),
            (1.85, [30.0, -4.0, 0.0]), (SECONDS, end.pelvis.into()),
        ]),
        back: path(time, [
            (0.0, [0.0, 0.0, 0.0]), (0.4, [-18.0, 0.0, 0.0]), (0.9, [10.0, 0.0, 0.0]), (1.4, [30.0, 6.0, 0.0]),
            (1.9, [18.0, 2.0, 0.0]), (SECONDS, end.back.into()),
        ]),
        head: path(time, [
            (0.0, [-15.0, 0.0, 0.0]), (0.6, [-12.0, 0.0, 0.0]), (1.4, [-30.0, 0.0, 0.0]), (SECONDS, end.head.into()),
        ]),
        feet: [
            foot(time, [(0.0, -0.86, 0.0, 100.0), (0.9, -0.8, 0.0, 80.0), (1.15, -0.45, 0.06, 55.0), (1.42, 0.0, 0.0, 0.0)]),
            foot(time, [(0.0, -0.86, 0.0, 100.0), (1.65, -0.8, 0.0, 70.0), (1.95, -0.36, 0.07, 35.0), (2.25, 0.0, 0.0, 0.0)]),
        ],
        ..*end
    };
    let pressing = curve(time, &[(1.15, 1.0), (1.9, 0.0)]);
    let on_ground = arm_on_ground(&posture, curve(time, &[(0.55, 0.6), (0.95, 0.34)]));
    posture.arms = end.arms.map(|arm| between(arm, Arm { wrist: -50.0, ..on_ground }, pressing));
    posture
}

/// It sits up, draws its feet in, pushes off its hands into a squat, and stands.
#[rustfmt::skip]
fn from_back(end: &Posture, time: f32) -> Posture {
    let mut posture = Posture {
        hips: path(time, [
            (0.0, [0.0, 0.125, -0.42]), (0.9, [0.0, 0.135, -0.42]), (1.35, [0.0, 0.33, -0.28]),
            (1.8, [0.0, 0.66, -0.2]), (SECONDS, end.hips.into()),
        ]),
        pelvis: path(time, [
            (0.0, [-90.0, 0.0, 0.0]), (0.3, [-82.0, 0.0, 0.0]), (0.9, [-38.0, 0.0, 0.0]), (1.35, [4.0, 0.0, 0.0]),
            (1.8, [30.0, 0.0, 0.0]), (SECONDS, end.pelvis.into()),
        ]),
        back: path(time, [
            (0.0, [0.0, 0.0, 0.0]), (0.5, [32.0, 0.0, 0.0]), (0.9, [34.0, 0.0, 0.0]), (1.35, [44.0, 0.0, 0.0]),
            (1.85, [22.0, 0.0, 0.0]), (SECONDS, end.back.into()),
        ]),
        head: path(time, [
            (0.0, [0.0, 0.0, 0.0]), (0.4, [32.0, 0.0, 0.0]), (1.0, [10.0, 0.0, 0.0]), (1.6, [-22.0, 0.0, 0.0]),
            (SECONDS, end.head.into()),
        ]),
        feet: [
            foot(time, [(0.0, 0.42, 0.0, -55.0), (0.2, 0.42, 0.0, -55.0), (0.5, 0.2, 0.04, -25.0), (0.8, 0.0, 0.0, 0.0)]),
            foot(time, [(0.0, 0.42, 0.0, -55.0), (0.45, 0.42, 0.0, -55.0), (0.75, 0.2, 0.04, -25.0), (1.05, 0.0, 0.0, 0.0)]),
        ],
        ..*end
    };
    let (pressing, reaching) = (curve(time, &[(1.05, 1.0), (1.5, 0.0)]), curve(time, &[(1.65, 1.0), (SECONDS, 0.0)]));
    let on_ground = arm_on_ground(&posture, curve(time, &[(0.3, -0.42), (0.9, -0.6)]));
    let ahead = Arm { shoulder: Vec3::new(60.0, 14.0, -12.0), elbow: 35.0, wrist: 5.0 };
    posture.arms = end.arms.map(|arm| between(between(arm, ahead, reaching), on_ground, pressing));
    posture
}

/// Each key is a time, the footprint's z and y, and the foot's pitch.
fn foot<const COUNT: usize>(time: f32, keys: [(f32, f32, f32, f32); COUNT]) -> Foot {
    let now = path(time, keys.map(|(time, z, y, pitch)| (time, [z, y, pitch])));
    Foot::planted(STANDING_FOOTPRINT.with_z(now.x).with_y(now.y), now.z, STANDING_TURN)
}

/// An arm whose wrist is on the ground at this z, or as near as it reaches. It is worked out as seen from the side.
fn arm_on_ground(posture: &Posture, z: f32) -> Arm {
    const SPREAD: f32 = 20.0;
    let pitches = [0.0, 0.5, 1.0].map(|share| (posture.pelvis.x + share * posture.back.x).to_radians());
    let lengths = [offset(SPINE).y, offset(CHEST).y, offset(SHOULDER).y + offset(UPPER_ARM).y];
    let along = |(pitch, length): (f32, f32)| Vec3::new(0.0, pitch.cos(), pitch.sin()) * length;
    let shoulder = posture.hips + pitches.into_iter().zip(lengths).map(along).sum::<Vec3>();
    let (down, ahead) = (shoulder.y - WRIST_HEIGHT, z - shoulder.z);
    let length = -(offset(FOREARM).y + offset(HAND).y) * SPREAD.to_radians().cos();
    let half_bend = (down.hypot(ahead) / length).clamp(0.35, 0.99).acos();
    let forward = ahead.atan2(down) + pitches[2] - half_bend;
    Arm {
        shoulder: Vec3::new(forward.to_degrees(), SPREAD, 0.0),
        elbow: 2.0 * half_bend.to_degrees(),
        wrist: 0.0,
    }
}

fn between(from: Arm, to: Arm, share: f32) -> Arm {
    Arm {
        shoulder: from.shoulder.lerp(to.shoulder, share),
        elbow: from.elbow + (to.elbow - from.elbow) * share,
        wrist: from.wrist + (to.wrist - from.wrist) * share,
    }
}
