//! Boxes, walls, ramps and stairs: closed solids, each a side view that is drawn out along X.

use glam::{Vec2, Vec3, vec2};

use super::piece::{Backing, LevelPiece};
use crate::error::{Result, check_range};

const MAX_STEPS: u32 = 10_000;

impl LevelPiece {
    /// A box of this width (X), height (Y) and depth (Z), centred on the piece's origin.
    pub fn cuboid(size: Vec3) -> Result<Self> {
        extrude(size, -0.5, &[vec2(0.0, 1.0), vec2(1.0, 1.0)])
    }

    /// A box that stands on the piece's origin: its length is X, its height Y and its thickness Z.
    pub fn wall(size: Vec3) -> Result<Self> {
        extrude(size, 0.0, &[vec2(0.0, 1.0), vec2(1.0, 1.0)])
    }

    /// A wedge that fills the same box as a wall of this size. It is highest at -Z, and slopes down toward +Z.
    pub fn ramp(size: Vec3) -> Result<Self> {
        extrude(size, 0.0, &[vec2(0.0, 1.0), vec2(1.0, 0.0)])
    }

    /// A flight of equal steps that fills the same box as a wall of this size, and goes down toward +Z.
    pub fn stairs(size: Vec3, steps: u32) -> Result<Self> {
        check_range("the number of steps", steps, 1..=MAX_STEPS)?;
        let share = |count: u32| count as f32 / steps as f32;
        let tread = |step: u32| [step, step + 1].map(|end| vec2(share(end), share(steps - step)));
        extrude(size, 0.0, &(0..steps).flat_map(tread).collect::<Vec<Vec2>>())
    }
}

/// `skyline` is the top of the side view from back to front, as shares of the depth and of the height.
/// All of it can be seen from the lower back corner, so the two sides are fans from there.
fn extrude(size: Vec3, base: f32, skyline: &[Vec2]) -> Result<LevelPiece> {
    for (name, length) in ["width", "height", "depth"].into_iter().zip(size.to_array()) {
        check_range(name, length, 1e-3..=4000.0)?;
    }
    let mut outline: Vec<Vec2> = [&[Vec2::ZERO], skyline, &[Vec2::X]].concat();
    outline.dedup();
    let across = |point: &Vec2| [-0.5, 0.5].map(|x| Vec3::new(x, point.y + base, point.x - 0.5) * size);
    let count = outline.len() as u32;
    let mut triangles: Vec<[u32; 3]> = Vec::new();
    for index in 0..count {
        let (here, next) = (2 * index, 2 * ((index + 1) % count));
        triangles.extend([[here, next, next + 1], [here, next + 1, here + 1]]);
        if here != 0 && next != 0 {
            triangles.extend([[0, next, here], [1, here + 1, next + 1]]);
        }
    }
    LevelPiece::backed(outline.iter().flat_map(across).collect(), triangles, Backing::Solid)
}
