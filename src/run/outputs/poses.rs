//! `--poses`: every bone's pose, at a fixed interval.

use std::path::Path;

use super::output::Output;
use crate::error::Result;
use crate::export::{PoseMetadata, PoseWriter};
use crate::io::AtomicFile;
use crate::run::report::Report;
use crate::scene::Cast;
use crate::sim::World;

pub(super) struct PoseOutput {
    file: PoseWriter,
    metadata: AtomicFile,
    /// The step that the run starts from.
    first: u32,
    every: u32,
}

impl PoseOutput {
    pub(super) fn new(path: &Path, every: u32, world: &World, cast: Option<&Cast<'_>>) -> Result<Self> {
        let file = PoseWriter::create(path, world)?;
        let metadata = PoseMetadata::stage(path, world, every, cast.map(|cast| cast.scene.source()))?;
        Ok(Self { file, metadata, first: world.steps(), every })
    }
}

impl Output for PoseOutput {
    fn is_due(&self, step: u32) -> bool {
        step > self.first && step.is_multiple_of(self.every)
    }

    fn record(&mut self, world: &mut World) -> Result<()> {
        self.file.add_frame(world)
    }

    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()> {
        let (due, last) = ((self.first + 1).next_multiple_of(self.every), world.steps());
        if last < due {
            report.warnings.push(format!(
                "the poses have no frames: the first is due at step {due}, and the run ended at {last}"
            ));
        }
        self.file.finish()?;
        self.metadata.commit()
    }
}
