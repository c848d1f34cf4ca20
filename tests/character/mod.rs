//! Characters: reading files, the built-in mannequin, and clips from other files.

mod bad_files;
mod bvh;
mod compression;
mod corpus;
mod disguises;
pub mod export;
mod file;
mod gaits;
mod mannequin;
mod materials;
mod messy_files;
mod reading;
mod retargeting;

use throng::character::{Character, Clip};
use throng::glam::Affine3A;

/// Each bone in model space.
fn posed(character: &Character, clip: &Clip, time: f32) -> Vec<Affine3A> {
    character.skeleton.to_model_space(&clip.sample(&character.skeleton, time))
}

pub fn at_rest(character: &Character) -> Vec<Affine3A> {
    character.skeleton.to_model_space(&character.skeleton.rest_pose())
}

/// Seeded numbers, the same on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

pub fn as_saved() -> throng::character::LoadOptions {
    let mut options = throng::character::LoadOptions::default();
    options.as_saved = true;
    options
}
