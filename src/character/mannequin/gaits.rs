//! The clips that loop in place. A cycle starts as the left foot lands. Angles are in degrees.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::curve::{curve, hermite};
use super::posture::{Arm, Foot, Posture, bake};
use crate::character::{Character, Clip};

/// Enough that a planted foot strays about a millimetre between keys. Each stance ends on a key.
const KEYS_PER_CYCLE: usize = 64;
const IDLE_SECONDS: f32 = 4.0;

/// A mean, an amplitude, and the phase of the peak.
#[derive(Clone, Copy)]
struct Wave(f32, f32, f32);

impl Wave {
    fn at(self, phase: f32) -> f32 {
        self.0 + self.1 * (TAU * (phase - self.2)).cos()
    }
}

pub(super) struct Gait {
    name: &'static str,
    /// In m/s.
    speed: f32,
    /// Of two steps, in seconds.
    period: f32,
    /// The fraction of the cycle that a foot is on the ground.
    stance: f32,
    /// Where the left foot lands, in metres.
    landing: Vec3,
    /// A foot's pitch through the cycle.
    pitch: &'static [(f32, f32)],
    /// Through a swing, how far the ankle is above the straight way, in metres.
    lift: &'static [(f32, f32)],
    /// The fraction of its speed that an ankle keeps as it leaves the ground and has as it lands.
    carry: f32,
    /// The height of the hips through one step, in metres.
    height: Wave,
    /// The hips' shift to the left, in metres.
    sway: Wave,
    lean: f32,
    /// How far the pelvis turns and tilts, and how far the chest turns against it.
    twist: [f32; 3],
    arm_swing: Wave,
    arm_out: f32,
    arm_twist: f32,
    elbow: Wave,
}

pub(super) const WALK: Gait = Gait {
    name: "walk",
    speed: Character::MANNEQUIN_WALK_SPEED,
    period: 1.05,
    stance: 39.0 / KEYS_PER_CYCLE as f32,
    landing: vec3(0.075, 0.0, 0.297),
    pitch: &[
        (0.0, -18.0),
        (0.12, 0.0),
        (0.25, 0.0),
        (0.5, 22.0),
        (0.61, 61.0),
        (0.66, 66.0),
        (0.84, 8.0),
        (1.0, -18.0),
    ],
    lift: &[(0.0, 0.0), (0.28, 0.052), (0.7, 0.008), (1.0, 0.0)],
    carry: 0.9,
    height: Wave(0.953, 0.018, 0.56),
    sway: Wave(0.0, 0.018, 0.29),
    lean: 3.0,
    twist: [6.0, 3.0, 6.0],
    arm_swing: Wave(-4.0, 19.0, 0.5),
    arm_out: 10.0,
    arm_twist: -8.0,
    elbow: Wave(24.0, 13.0, 0.55),
};

pub(super) const RUN: Gait = Gait {
    name: "run",
    speed: Character::MANNEQUIN_RUN_SPEED,
    period: 0.7,
    stance: 20.0 / KEYS_PER_CYCLE as f32,
    landing: vec3(0.06, 0.0, 0.25),
    pitch: &[
        (0.0, -8.0),
        (0.05, 0.0),
        (0.13, 0.0),
        (0.31, 52.0),
        (0.5, 105.0),
        (0.72, 45.0),
        (0.9, -4.0),
        (1.0, -8.0),
    ],
    lift: &[(0.0, 0.0), (0.12, 0.09), (0.38, 0.27), (0.7, 0.14), (0.9, 0.05), (1.0, 0.0)],
    carry: 0.65,
    height: Wave(0.93, 0.034, 0.8),
    sway: Wave(0.0, 0.01, 0.17),
    lean: 10.0,
    twist: [7.0, 3.0, 13.0],
    arm_swing: Wave(-10.0, 33.0, 0.4),
    arm_out: 16.0,
    arm_twist: -14.0,
    elbow: Wave(94.0, 16.0, 0.42),
};

impl Gait {
    pub(super) fn clip(&self) -> Clip {
        bake(self.name, self.period, KEYS_PER_CYCLE, |phase| self.posture(phase.fract()))
    }

    fn posture(&self, phase: f32) -> Posture {
        let [turn, tilt, counter] = self.twist;
        // Each shoulder leads with its arm, and each hip with its leg.
        let lead = Wave(0.0, 1.0, self.arm_swing.2).at(phase);
        let pelvis = vec3(self.lean * 0.7, turn * lead, Wave(0.0, tilt, 0.14).at(phase));
        let back = vec3(
            self.lean * 0.3 + Wave(0.0, 1.0, 0.3).at(2.0 * phase),
            -(turn + counter) * lead,
            -1.2 * pelvis.z,
        );
        let phases = [phase, (phase + 0.5).fract()];
        Posture {
            hips: vec3(self.sway.at(phase), self.height.at(2.0 * phase), 0.0),
            pelvis,
            back,
            // The gaze stays nearly level and ahead.
            head: -0.8 * (pelvis + back),
            arms: phases.map(|phase| Arm {
                shoulder: vec3(self.arm_swing.at(phase), self.arm_out, self.arm_twist),
                elbow: self.elbow.at(phase),
                wrist: 5.0,
            }),
            feet: phases
                .map(|phase| if phase <= self.stance { self.planted(phase) } else { self.swinging(phase) }),
        }
    }

    fn planted(&self, phase: f32) -> Foot {
        const TOES_OUT: f32 = 5.0;
        Foot::planted(
            self.landing - Vec3::Z * self.speed * self.period * phase,
            curve(phase, self.pitch),
            TOES_OUT,
        )
    }

    fn swinging(&self, phase: f32) -> Foot {
        const STEP: f32 = 0.01;
        let (length, share) = (1.0 - self.stance, (phase - self.stance) / (1.0 - self.stance));
        let (leaving, landing) = (self.planted(self.stance), self.planted(0.0));
        let slope = |phase: f32| {
            (self.planted(phase + STEP).ankle - self.planted(phase).ankle) * (self.carry * length / STEP)
        };
        let (out, back) = (slope(self.stance - STEP), slope(0.0));
        let ankle = [0, 1, 2]
            .map(|axis| hermite([leaving.ankle[axis], out[axis]], [landing.ankle[axis], back[axis]], share));
        let pitch = curve(phase, self.pitch);
        Foot {
            ankle: Vec3::from(ankle) + Vec3::Y * curve(share, self.lift),
            pitch,
            toes: pitch.max(0.0) * curve(share, &[(0.0, 1.0), (0.6, 0.0)]),
            ..leaving
        }
    }
}

pub(super) fn idle() -> Clip {
    bake("idle", IDLE_SECONDS, KEYS_PER_CYCLE, |phase| standing(phase.fract()))
}

/// Breathes twice while the weight shifts from foot to foot and the head looks about.
pub(super) fn standing(phase: f32) -> Posture {
    let (shift, breath) = (Wave(0.0, 1.0, 0.25).at(phase), Wave(0.0, 1.0, 0.25).at(2.0 * phase));
    let arm = |shift: f32| Arm {
        shoulder: vec3(-3.0 + 1.5 * shift, 10.0 + 0.8 * breath, -12.0),
        elbow: 17.0 + 2.0 * breath,
        wrist: 6.0,
    };
    Posture {
        hips: vec3(0.018 * shift, 0.972, 0.015),
        pelvis: vec3(0.0, 2.0 * shift, 1.5 * shift),
        back: vec3(1.5 - 1.2 * breath, -shift, -2.2 * shift),
        head: vec3(0.8 * breath, 7.0 * shift, 0.7 * shift),
        arms: [arm(shift), arm(-shift)],
        feet: [Foot::planted(STANDING_FOOTPRINT, 0.0, STANDING_TURN); 2],
    }
}

/// Where the left foot stands when idle, in metres, and how far it is turned out.
pub(super) const STANDING_FOOTPRINT: Vec3 = vec3(0.12, 0.0, 0.0);
pub(super) const STANDING_TURN: f32 = 9.0;
