//! The files that a run writes. Each is a field of [`Outputs`], and an [`Output`] that is created here.

mod bake;
mod html_report;
mod image;
mod options;
mod outcomes;
mod output;
mod poses;
mod snapshot;
mod video;

use self::bake::BakeOutput;
pub(super) use self::html_report::HtmlReport;
use self::image::ImageOutput;
pub use self::options::Outputs;
use self::outcomes::OutcomesOutput;
pub(super) use self::output::{OpenOutputs, Output};
use self::poses::PoseOutput;
use self::snapshot::SnapshotOutput;
use self::video::VideoOutput;
use crate::error::{Result, check_range};
use crate::io::AtomicFile;
use crate::scene::Cast;
use crate::sim::World;

impl Outputs {
    /// Creates each output, for a run that ends after step `last`. The HTML report is not among them, since it is
    /// written after the verdicts.
    pub(super) fn open<'a>(
        &self,
        world: &World,
        cast: Option<&'a Cast<'a>>,
        last: u32,
    ) -> Result<OpenOutputs<'a>> {
        check_range("the steps between poses", self.pose_every, 1..=u32::MAX)?;
        let mut opened: Vec<Box<dyn Output>> = Vec::new();
        if let Some(path) = &self.poses {
            opened.push(Box::new(PoseOutput::new(path, self.pose_every, world, cast)?));
        }
        if let Some(bake) = &self.bake {
            opened.push(Box::new(BakeOutput::new(bake, world, cast, last)?));
        }
        if let Some(path) = &self.image {
            opened.push(Box::new(ImageOutput::new(path, self, world, cast)?));
        }
        if let Some(path) = &self.video {
            opened.push(Box::new(VideoOutput::new(path, self, world, cast, last)?));
        }
        if let Some(path) = &self.outcomes {
            opened.push(Box::new(OutcomesOutput(AtomicFile::create(path)?)));
        }
        if let Some(path) = &self.snapshot {
            opened.push(Box::new(SnapshotOutput::new(path, self.snapshot_at, world, cast, last)?));
        }
        Ok(opened)
    }
}
