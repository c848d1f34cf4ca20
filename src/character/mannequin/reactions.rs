//! What the motors of one who is down pull toward. Only the joints' angles matter, and those are in degrees.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::bones::{SHIN, THIGH, offset};
use super::posture::{Arm, Foot, Posture, bake};
use crate::character::Clip;

const HIPS_AT: Vec3 = Vec3::Y;
const KEYS_PER_CYCLE: usize = 24;
const FLAIL_SECONDS: f32 = 0.85;
const WRITHE_SECONDS: f32 = 4.4;

/// In the order of `POSE_BRACE_FRONT` and those after it.
pub(in crate::character) fn reaction_clips() -> [Clip; 5] {
    let held = |name: &str, posture: Posture| bake(name, 1.0, 1, |_| posture);
    [
        held("brace_front", brace_front()),
        held("brace_back", brace_back()),
        bake("flail", FLAIL_SECONDS, KEYS_PER_CYCLE, flail),
        held("curl", curl()),
        bake("writhe", WRITHE_SECONDS, 2 * KEYS_PER_CYCLE, writhe),
    ]
}

fn posture(back: Vec3, head: Vec3, arms: [Arm; 2], feet: [Foot; 2]) -> Posture {
    Posture { hips: HIPS_AT, pelvis: Vec3::ZERO, back, head, arms, feet }
}

fn arm(shoulder: [f32; 3], elbow: f32, wrist: f32) -> Arm {
    Arm { shoulder: shoulder.into(), elbow, wrist }
}

/// A leg that is bent forward at the hip, and out to the side, with its toes a little pointed.
fn leg(hip: f32, out: f32, knee: f32) -> Foot {
    let along = |forward: f32| Quat::from_rotation_x(-forward.to_radians()) * offset(SHIN);
    let reach = Quat::from_rotation_z(out.to_radians()) * (along(hip) + along(hip - knee));
    Foot {
        ankle: HIPS_AT + offset(THIGH) + reach,
        pitch: knee - hip + 15.0,
        turn: 0.0,
        splay: out,
        toes: 0.0,
    }
}

fn brace_front() -> Posture {
    let arms = [arm([80.0, 18.0, -20.0], 35.0, -40.0); 2];
    posture(vec3(-4.0, 0.0, 0.0), vec3(-35.0, 0.0, 0.0), arms, [leg(32.0, 5.0, 50.0), leg(12.0, 5.0, 32.0)])
}

/// It sits down into the fall, with its chin tucked in.
fn brace_back() -> Posture {
    let arms = [arm([-25.0, 30.0, 0.0], 30.0, -30.0); 2];
    posture(vec3(28.0, 0.0, 0.0), vec3(40.0, 0.0, 0.0), arms, [leg(55.0, 7.0, 70.0), leg(42.0, 7.0, 48.0)])
}

/// The arms circle and the legs pedal, each out of step with the other.
fn flail(phase: f32) -> Posture {
    let wave = |lag: f32| (TAU * (phase - lag)).cos();
    let circling = |lag: f32| {
        let (ahead, up) = (wave(lag), wave(lag - 0.25));
        arm([55.0 + 55.0 * up, 52.0 - 28.0 * ahead, 15.0], 40.0 + 22.0 * wave(lag + 0.6), 0.0)
    };
    let pedalling = |lag: f32| leg(32.0 + 30.0 * wave(lag), 9.0, 58.0 + 35.0 * wave(lag - 0.18));
    let back = vec3(6.0, 9.0 * wave(0.1), 0.0);
    posture(back, vec3(12.0, 0.0, 0.0), [0.0, 0.38].map(circling), [0.55, 0.05].map(pedalling))
}

/// Its forearms cover its head.
fn curl() -> Posture {
    let arms = [arm([100.0, 16.0, -15.0], 120.0, 15.0); 2];
    posture(vec3(38.0, 0.0, 0.0), vec3(35.0, 0.0, 0.0), arms, [leg(98.0, 6.0, 120.0), leg(88.0, 6.0, 112.0)])
}

/// It draws its knees up in turn, twists from side to side, and holds its belly.
fn writhe(phase: f32) -> Posture {
    let wave = |cycles: f32, lag: f32| (TAU * (cycles * phase - lag)).cos();
    let drawing = |lag: f32| {
        let share = 0.5 + 0.38 * wave(2.0, lag) + 0.12 * wave(3.0, 2.0 * lag);
        leg(12.0 + 68.0 * share, 6.0, 20.0 + 95.0 * share)
    };
    let holding =
        |lag: f32| arm([20.0 + 14.0 * wave(3.0, lag), 20.0, -45.0], 85.0 + 22.0 * wave(2.0, lag), 10.0);
    let back = vec3(14.0 + 16.0 * wave(3.0, 0.1), 22.0 * wave(1.0, 0.0), 12.0 * wave(2.0, 0.3));
    let head = vec3(5.0 + 20.0 * wave(3.0, 0.2), 30.0 * wave(1.0, 0.1), 0.0);
    posture(back, head, [0.0, 0.3].map(holding), [0.0, 0.42].map(drawing))
}
