//! Struck in the belly, the mannequin staggers two steps back, sags at the knees and falls on its back.
//! It starts as `idle` does. Keys are in seconds, metres and degrees.

use super::curve::{curve, path};
use super::gaits::{STANDING_FOOTPRINT, STANDING_TURN, standing};
use super::posture::{Arm, Foot, Posture, bake};
use crate::character::Clip;

const SECONDS: f32 = 2.5;
const KEYS: usize = 100;

pub(super) fn clip() -> Clip {
    let start = standing(0.0);
    bake("death", SECONDS, KEYS, |share| posture(&start, share * SECONDS))
}

#[rustfmt::skip]
fn posture(start: &Posture, time: f32) -> Posture {
    Posture {
        hips: path(time, [
            (0.0, start.hips.into()), (0.2, [0.01, 0.955, -0.08]), (0.48, [-0.03, 0.915, -0.26]),
            (0.85, [0.01, 0.87, -0.47]), (1.1, [0.03, 0.72, -0.58]), (1.3, [0.04, 0.43, -0.76]),
            (1.45, [0.04, 0.118, -0.92]), (1.6, [0.04, 0.134, -0.99]), (1.8, [0.04, 0.122, -1.02]),
        ]),
        pelvis: path(time, [
            (0.0, start.pelvis.into()), (0.2, [-7.0, -6.0, 0.0]), (0.5, [0.0, -14.0, -3.0]),
            (0.9, [14.0, 6.0, 3.0]), (1.2, [12.0, 8.0, 0.0]), (1.45, [-38.0, 4.0, 0.0]),
            (1.72, [-88.0, 0.0, -4.0]), (2.1, [-90.0, 0.0, -5.0]),
        ]),
        back: path(time, [
            (0.0, start.back.into()), (0.14, [-20.0, -10.0, 0.0]), (0.5, [8.0, -4.0, 4.0]),
            (0.95, [30.0, 6.0, -6.0]), (1.45, [36.0, 4.0, -4.0]), (1.75, [0.0, 0.0, -6.0]),
            (1.87, [4.0, 0.0, -7.0]), (2.05, [0.0, 0.0, -8.0]),
        ]),
        head: path(time, [
            (0.0, start.head.into()), (0.08, [10.0, 0.0, 0.0]), (0.26, [-26.0, 6.0, 0.0]),
            (0.7, [18.0, 0.0, 4.0]), (1.15, [12.0, -8.0, 8.0]), (1.6, [32.0, 0.0, 0.0]),
            (1.82, [-10.0, 8.0, 0.0]), (1.95, [-2.0, 22.0, 0.0]), (2.4, [-10.0, 55.0, -6.0]),
        ]),
        arms: [left_arm(&start.arms[0], time), right_arm(&start.arms[1], time)],
        feet: [left_foot(time), right_foot(time)],
    }
}

#[rustfmt::skip]
fn left_arm(start: &Arm, time: f32) -> Arm {
    Arm {
        shoulder: path(time, [
            (0.0, start.shoulder.into()), (0.25, [28.0, 40.0, -10.0]), (0.6, [5.0, 42.0, -10.0]),
            (1.05, [30.0, 22.0, -15.0]), (1.5, [42.0, 48.0, 10.0]), (1.75, [0.0, 70.0, 50.0]),
            (1.95, [-32.0, 72.0, 116.0]),
        ]),
        elbow: curve(time, &[(0.0, start.elbow), (0.3, 55.0), (0.9, 25.0), (1.6, 45.0), (1.85, 62.0), (2.15, 48.0)]),
        wrist: curve(time, &[(0.0, start.wrist), (0.2, 25.0), (0.6, 0.0), (1.8, 25.0), (2.2, -8.0)]),
    }
}

/// It goes to the wound, and drops away in the fall.
#[rustfmt::skip]
fn right_arm(start: &Arm, time: f32) -> Arm {
    Arm {
        shoulder: path(time, [
            (0.0, start.shoulder.into()), (0.2, [22.0, 32.0, -15.0]), (0.55, [26.0, 16.0, -62.0]),
            (1.15, [24.0, 16.0, -60.0]), (1.45, [26.0, 38.0, -5.0]), (1.88, [-12.0, 32.0, 5.0]),
            (2.2, [-13.0, 32.0, 55.0]),
        ]),
        elbow: curve(time, &[(0.0, start.elbow), (0.2, 55.0), (0.55, 108.0), (1.15, 102.0), (1.8, 55.0), (2.15, 14.0)]),
        wrist: curve(time, &[(0.0, start.wrist), (0.55, 18.0), (1.9, 20.0), (2.2, 0.0)]),
    }
}

#[rustfmt::skip]
fn left_foot(time: f32) -> Foot {
    let footprint = path(time, [
        (0.0, STANDING_FOOTPRINT.into()), (0.48, STANDING_FOOTPRINT.into()), (0.66, [0.14, 0.07, -0.28]),
        (0.85, [0.17, 0.0, -0.55]), (1.3, [0.17, 0.0, -0.55]), (1.65, [0.2, 0.07, -0.36]),
        (1.88, [0.2, 0.0, -0.27]), (2.3, [0.2, -0.018, -0.2]),
    ]);
    let pitch = curve(time, &[(0.25, 0.0), (0.48, -12.0), (0.76, 18.0), (0.92, 0.0), (1.3, 0.0), (1.7, -30.0), (2.3, -42.0)]);
    let splay = curve(time, &[(1.2, 0.0), (1.85, 12.0), (2.35, 58.0)]);
    Foot { splay, ..Foot::planted(footprint, pitch, STANDING_TURN) }
}

#[rustfmt::skip]
fn right_foot(time: f32) -> Foot {
    let footprint = path(time, [
        (0.0, STANDING_FOOTPRINT.into()), (0.12, STANDING_FOOTPRINT.into()), (0.29, [0.13, 0.06, -0.2]),
        (0.46, [0.15, 0.0, -0.42]), (1.28, [0.15, 0.0, -0.42]), (1.62, [0.15, 0.13, -0.17]),
        (1.85, [0.16, 0.0, -0.09]), (2.1, [0.16, 0.0, -0.055]),
    ]);
    let pitch = curve(time, &[(0.12, 0.0), (0.38, 18.0), (0.54, 0.0), (1.22, 0.0), (1.6, -55.0), (2.1, -62.0)]);
    let splay = curve(time, &[(1.7, 0.0), (2.25, 28.0)]);
    Foot { splay, ..Foot::planted(footprint, pitch, STANDING_TURN) }
}
