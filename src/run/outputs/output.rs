//! The interface between a run and a file that it writes.

use std::time::Duration;

use crate::error::Result;
use crate::run::report::Report;
use crate::sim::World;

/// A file that a run writes. It is created before the first step, so that mistakes show at once.
/// If it is dropped unfinished, any existing file is left as it was.
pub(in crate::run) trait Output {
    /// Whether `record` should be called after this step. It is also asked about the initial state.
    fn is_due(&self, _step: u32) -> bool {
        false
    }

    /// Receives the wall time of each step but the first.
    fn add_step_time(&mut self, _stepping: Duration) {}

    /// Samples the world, whose submitted steps have all finished.
    fn record(&mut self, _world: &mut World) -> Result<()> {
        Ok(())
    }

    /// Completes the file. The report has its figures, but no verdicts yet.
    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()>;
}

pub(in crate::run) type OpenOutputs<'a> = Vec<Box<dyn Output + 'a>>;
