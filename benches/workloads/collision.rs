//! What the `crowd` workload costs on a terrain, or with other shapes than capsules.

use std::f32::consts::TAU;

use throng::geometry::Shape;
use throng::glam::{Quat, Vec3};
use throng::level::{Heightfield, Hills, Level, LevelPiece};
use throng::rig::Rig;
use throng::run::{BenchOptions, bench};
use throng::scene::Workload;
use throng::{Gpu, Result, WorldBuilder, WorldSettings};

/// A million triangles, under the largest crowd that is timed.
const TERRAIN_CELLS: [u32; 2] = [708, 707];
const TERRAIN_SIZE: Vec3 = Vec3::new(300.0, 2.0, 300.0);
const TERRAIN_HILLS: f32 = 10.0;
/// Metres, so that no foot starts inside a slope.
const TERRAIN_CLEARANCE: f64 = 0.05;
const HULL_SIDES: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Terrain,
    Boxes,
    Hulls,
}

pub const CHANGES: [(&str, Change); 3] = [
    ("ratio terrain/plane", Change::Terrain),
    ("ratio box/capsule", Change::Boxes),
    ("ratio hull/capsule", Change::Hulls),
];

/// Milliseconds a step, with a change or none.
pub fn time_crowd(gpu: &Gpu, change: Option<Change>, count: usize, steps: u32) -> Result<f64> {
    let terrain = (change == Some(Change::Terrain)).then(terrain).transpose()?;
    let mut settings = WorldSettings::default();
    (settings.sleep, settings.ground) = (false, terrain.is_none());
    let mut builder = WorldBuilder::new(settings);
    let mut rig = Rig::reference();
    for collider in rig.bodies.iter_mut().flat_map(|body| &mut body.colliders) {
        collider.shape = reshape(&collider.shape, change)?;
    }
    let rig = builder.add_rig(rig)?;
    for index in 0..count {
        let mut spawn = Workload::Crowd.start(rig, index, count);
        let height = terrain.as_ref().and_then(|level| level.height_at(spawn.position.x, spawn.position.z));
        spawn.position.y += height.map_or(0.0, |height| height + TERRAIN_CLEARANCE);
        builder.spawn(spawn)?;
    }
    terrain.into_iter().for_each(|level| builder.add_level(level));
    let mut options = BenchOptions::default();
    options.steps = steps;
    Ok(bench(gpu, &builder, &options, &mut |_, _| {})?.report.ms_per_step)
}

fn terrain() -> Result<Level> {
    let mut hills = Hills::default();
    (hills.cells, hills.count) = (TERRAIN_CELLS, TERRAIN_HILLS);
    Level::new(vec![LevelPiece::heightfield(&Heightfield::hills(&hills)?, TERRAIN_SIZE)?])
}

/// A box of a capsule's length and volume, or a prism with pointed ends inside it.
fn reshape(shape: &Shape, change: Option<Change>) -> Result<Shape> {
    let Shape::Capsule { half_length, radius } = *shape else { return Ok(shape.clone()) };
    let reach = half_length + radius;
    match change {
        Some(Change::Boxes) => {
            let half_side = (shape.volume() / (8.0 * reach)).sqrt();
            Ok(Shape::Box { half_extents: Vec3::new(reach, half_side, half_side) })
        }
        Some(Change::Hulls) => {
            let rim =
                |side: u32| Quat::from_rotation_x(TAU * side as f32 / HULL_SIDES as f32) * Vec3::Y * radius;
            let end = (0..HULL_SIDES).map(|side| rim(side) + Vec3::X * half_length).chain([Vec3::X * reach]);
            Shape::hull(&end.flat_map(|point| [point, -point]).collect::<Vec<Vec3>>())
        }
        _ => Ok(shape.clone()),
    }
}
