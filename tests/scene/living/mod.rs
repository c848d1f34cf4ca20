//! Controlled characters as they are by default: solid, steered and sure-footed.

mod footing;
mod getting_up;
mod giving_way;
mod orders;
mod pushes;
mod reactions;
mod solid;
mod steering;

use throng::glam::{DVec3, Vec3Swizzles};
use throng::scene::Scene;
use throng::{Figures, Mode, RagdollState, World};

use crate::kit::PORTABLE_GPU;

/// With these in every scene, the tests share their kernels.
const COMMON: &str = "[[level]]\nposition = [0, -20, 0]\n[[event]]\nat = 1000\nkill = true\n";

/// Mannequins on their feet.
fn crowd(clip: &str, keys: &str) -> String {
    format!("[[crowd]]\nmode = 'controlled'\nclip = '{clip}'\n{keys}\n")
}

fn one(clip: &str, keys: &str) -> String {
    crowd(clip, &format!("count = 1\n{keys}"))
}

fn event(keys: &str) -> String {
    format!("[[event]]\n{keys}\n")
}

/// It runs along X unless it is turned.
fn wall(length: f64, [x, z]: [f64; 2], degrees: f64) -> String {
    format!(
        "[[level]]\nshape = 'wall'\nsize = [{length}, 3, 0.3]\nposition = [{x}, 0, {z}]\nrotation = [0, {degrees}, 0]\n"
    )
}

fn world_of(text: &str) -> World {
    Scene::parse(&format!("{text}{COMMON}")).unwrap().build(&PORTABLE_GPU).unwrap()
}

struct Film {
    frames: Vec<Vec<RagdollState>>,
    figures: Figures,
    world: World,
}

/// A frame for every so many steps.
fn film(text: &str, seconds: f32, steps: u32) -> Film {
    let mut world = world_of(text);
    let count = world.settings().steps_in(seconds) / steps;
    let frame = |_| (0..steps).try_for_each(|_| world.step()).and_then(|()| world.states()).unwrap();
    Film { frames: (0..count).map(frame).collect(), figures: world.figures().unwrap(), world }
}

impl Film {
    fn end(&self) -> &[RagdollState] {
        self.frames.last().unwrap()
    }

    /// Of one ragdoll's root.
    fn path(&self, ragdoll: usize) -> Vec<DVec3> {
        self.frames.iter().map(|frame| root(&frame[ragdoll])).collect()
    }
}

fn root(state: &RagdollState) -> DVec3 {
    state.bodies[0].position
}

fn level_distance(a: DVec3, b: DVec3) -> f64 {
    a.xz().distance(b.xz())
}

fn stands(state: &RagdollState) -> bool {
    state.modes[0] == Mode::Controlled && root(state).y - state.owner.y > 0.85
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
