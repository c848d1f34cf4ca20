//! `--snapshot`: the state at one step, or wherever the run ends.

use std::path::Path;

use super::output::Output;
use crate::error::{Error, Result};
use crate::io::AtomicFile;
use crate::run::report::Report;
use crate::scene::Cast;
use crate::sim::World;

pub(super) struct SnapshotOutput<'a> {
    /// None once it is written.
    file: Option<AtomicFile>,
    cast: &'a Cast<'a>,
    step: u32,
}

impl<'a> SnapshotOutput<'a> {
    pub(super) fn new(
        path: &Path,
        at: Option<f32>,
        world: &World,
        cast: Option<&'a Cast<'a>>,
        last: u32,
    ) -> Result<Self> {
        let cast = cast.ok_or_else(|| Error::input("only `run` takes snapshots").in_file(path))?;
        let step = at.map_or(last, |seconds| world.settings().steps_in(seconds));
        if at.is_some_and(|seconds| seconds.is_nan() || seconds < 0.0)
            || !(world.steps()..=last).contains(&step)
        {
            let [from, to] = [world.steps(), last].map(|step| world.seconds_at(step) as f32);
            return Err(
                Error::input(format!("its time must be within the run, from {from} to {to} s")).in_file(path)
            );
        }
        Ok(Self { file: Some(AtomicFile::create(path)?), cast, step })
    }
}

impl Output for SnapshotOutput<'_> {
    fn is_due(&self, step: u32) -> bool {
        step == self.step
    }

    /// It is written at once, so that it outlives a failure later in the run.
    fn record(&mut self, world: &mut World) -> Result<()> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        file.write(self.cast.snapshot(world)?.as_bytes())?;
        file.commit()
    }

    fn finish(mut self: Box<Self>, world: &mut World, _: &mut Report) -> Result<()> {
        self.record(world)
    }
}
