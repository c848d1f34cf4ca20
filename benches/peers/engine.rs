//! One way of scoring for every engine: the judge sees every step, and is never on the clock.

use std::time::{Duration, Instant};

use serde::Serialize;
use throng::glam::{DVec3, Quat};
use throng::run::{Judge, Scores};
use throng::{BodyState, Gpu, Result, World, WorldBuilder, WorldSettings};

/// Frames are judged in batches, so that the judge seldom takes the caches and the cores from an engine.
const BATCH_FRAMES: usize = 60;
const BATCH_POSES: usize = 1 << 22;

pub trait Engine {
    /// Returns once one step is done.
    fn advance(&mut self) -> Result<()>;

    /// Every bone's pose, in the form that the judge takes.
    fn poses(&mut self) -> Result<Vec<[f64; 7]>>;
}

#[derive(Serialize)]
pub struct Run {
    pub name: &'static str,
    pub ragdolls: usize,
    pub ms_per_step: f64,
    /// The total time spent timing and judging it.
    pub seconds: f64,
    /// None if it blew up.
    pub scores: Option<Scores>,
}

/// The clock stops while poses are read and judged.
pub fn measure(name: &'static str, engine: &mut impl Engine, steps: u32) -> Result<Run> {
    let mut judge = Judge::new(f64::from(WorldSettings::default().step_hz).recip())?;
    let (begun, mut spent, mut frames) = (Instant::now(), Duration::ZERO, Vec::new());
    for step in 1..=steps {
        let started = Instant::now();
        engine.advance()?;
        spent += started.elapsed();
        frames.push(engine.poses()?);
        if step == steps || frames.len() == BATCH_FRAMES || frames.len() * frames[0].len() > BATCH_POSES {
            judge.add_frames(&std::mem::take(&mut frames)).map_err(|error| error.at(name))?;
        }
    }
    let (judgement, ms_per_step) = (judge.finish()?, 1e3 * spent.as_secs_f64() / f64::from(steps));
    let seconds = begun.elapsed().as_secs_f64();
    Ok(Run { name, ragdolls: judgement.ragdolls, ms_per_step, seconds, scores: judgement.scores })
}

/// Reading poses drains a GPU, so a second run of the same trajectory is timed, as in `throng bench`.
pub fn measure_ours(name: &'static str, gpu: &Gpu, builder: &WorldBuilder, steps: u32) -> Result<Run> {
    let build = || {
        let mut world = builder.build(gpu)?;
        world.set_measuring(false);
        world.finish().map(|()| world)
    };
    let judged = measure(name, &mut build()?, steps)?;
    let mut world = build()?;
    let started = Instant::now();
    (0..steps).try_for_each(|_| world.step())?;
    world.finish()?;
    let seconds = started.elapsed().as_secs_f64();
    Ok(Run { ms_per_step: 1e3 * seconds / f64::from(steps), seconds: judged.seconds + seconds, ..judged })
}

pub fn pose(position: DVec3, rotation: Quat) -> [f64; 7] {
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    [position.x, position.y, position.z, x, y, z, w]
}

impl Engine for World {
    fn advance(&mut self) -> Result<()> {
        self.step().and_then(|()| self.finish())
    }

    fn poses(&mut self) -> Result<Vec<[f64; 7]>> {
        let bodies = self.states()?.into_iter().flat_map(|ragdoll| ragdoll.bodies);
        Ok(bodies.map(|body: BodyState| pose(body.position, body.rotation)).collect())
    }
}
