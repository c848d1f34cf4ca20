//! One way of timing and scoring, for every engine.

use std::time::{Duration, Instant};

use throng::glam::{DVec3, Quat};
use throng::run::{Judge, Scores};
use throng::{BodyState, Result, World, WorldSettings};

pub const STEPS_PER_FRAME: u32 = 6;

pub trait Engine {
    /// Returns once the steps are done.
    fn advance(&mut self, steps: u32) -> Result<()>;

    /// Of every bone, as the judge takes them.
    fn poses(&mut self) -> Result<Vec<[f64; 7]>>;
}

pub struct Run {
    pub name: &'static str,
    pub ragdolls: usize,
    pub ms_per_step: f64,
    /// None if it blew up.
    pub scores: Option<Scores>,
}

/// The clock stops while poses are read and judged.
pub fn measure(name: &'static str, engine: &mut impl Engine, steps: u32) -> Result<Run> {
    let mut judge = Judge::new(f64::from(STEPS_PER_FRAME) / f64::from(WorldSettings::default().step_hz))?;
    let mut spent = Duration::ZERO;
    engine.advance(0)?;
    for _ in 0..steps / STEPS_PER_FRAME {
        let started = Instant::now();
        engine.advance(STEPS_PER_FRAME)?;
        spent += started.elapsed();
        judge.add_frame(&engine.poses()?).map_err(|error| error.at(name))?;
    }
    let (judgement, ms_per_step) = (judge.finish()?, 1e3 * spent.as_secs_f64() / f64::from(steps));
    Ok(Run { name, ragdolls: judgement.ragdolls, ms_per_step, scores: judgement.scores })
}

pub fn pose(position: DVec3, rotation: Quat) -> [f64; 7] {
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    [position.x, position.y, position.z, x, y, z, w]
}

impl Engine for World {
    fn advance(&mut self, steps: u32) -> Result<()> {
        (0..steps).try_for_each(|_| self.step())?;
        self.finish()
    }

    fn poses(&mut self) -> Result<Vec<[f64; 7]>> {
        let bodies = self.states()?.into_iter().flat_map(|ragdoll| ragdoll.bodies);
        Ok(bodies.map(|body: BodyState| pose(body.position, body.rotation)).collect())
    }
}
