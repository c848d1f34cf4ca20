//! The three reference workloads, which `docs/internals/benchmarks.md` defines.

mod battle;
mod export;

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DQuat, DVec3};

use super::build::grid_place;
use crate::error::Result;
use crate::geometry::random::uniform;
use crate::rig::Rig;
use crate::sim::{RigId, Solver, Spawn, WorldBuilder, WorldSettings};

/// A benchmark of the reference humanoid that any engine can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Workload {
    /// Standing 4 m apart and shoved: joints, the ground and self contact.
    Field,
    /// Standing 0.8 m apart and shoved: everyone falls on everyone.
    Crowd,
    /// Columns of 16 lying ragdolls, dropped: impacts and deep stacks.
    Heap,
}

impl Workload {
    /// Every workload.
    pub const ALL: &[Self] = &[Self::Field, Self::Crowd, Self::Heap];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Crowd => "crowd",
            Self::Heap => "heap",
        }
    }

    fn settings(solver: Solver) -> WorldSettings {
        WorldSettings { solver, sleep: false, ..WorldSettings::default() }
    }

    /// The world with `count` ragdolls.
    pub fn builder(self, count: usize, solver: Solver) -> Result<WorldBuilder> {
        let mut builder = WorldBuilder::new(Self::settings(solver));
        let rig = builder.add_rig(Rig::reference())?;
        for index in 0..count {
            builder.spawn(self.start(rig, index, count))?;
        }
        Ok(builder)
    }

    /// How ragdoll `index` of `count` starts.
    pub fn start(self, rig: RigId, index: usize, count: usize) -> Spawn {
        let draw = |stream: u64| uniform(4 * index as u64 + stream + 1);
        let (yaw, heading) = (TAU * draw(0), TAU * draw(1));
        let facing = DQuat::from_rotation_y(yaw);
        if self == Self::Heap {
            let column = grid_place(index / 16, count.div_ceil(16)) * 2.1;
            // The pelvis, 0.98 m up the standing body, lies over the column's centre.
            let position = column + facing * DVec3::new(0.0, 0.3 + 0.4 * (index % 16) as f64, 0.98);
            return Spawn {
                rotation: (facing * DQuat::from_rotation_x(-FRAC_PI_2)).as_quat(),
                ..Spawn::new(rig, position)
            };
        }
        let spacing = if self == Self::Field { 4.0 } else { 0.8 };
        let velocity = DQuat::from_rotation_y(heading) * DVec3::Z * (0.5 + 1.5 * draw(2));
        let position = grid_place(index, count) * spacing + DVec3::Y * 0.01;
        Spawn { rotation: facing.as_quat(), velocity: velocity.as_vec3(), ..Spawn::new(rig, position) }
    }
}
