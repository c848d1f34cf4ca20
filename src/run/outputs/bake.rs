//! `--bake`: the animation, for other programs.

use super::output::Output;
use crate::error::Result;
use crate::export::{ASPECT, Bake, BakeLayout, Baker};
use crate::run::camera::CameraController;
use crate::run::report::Report;
use crate::scene::Cast;
use crate::sim::World;

pub(super) struct BakeOutput {
    baker: Baker,
    /// None for deaths, which are moved to the origin.
    cameras: Option<CameraController>,
}

impl BakeOutput {
    pub(super) fn new(bake: &Bake, world: &World, cast: Option<&Cast<'_>>, last: u32) -> Result<Self> {
        let crowd_names = cast.map(|cast| cast.scene.crowd_names()).unwrap_or_default();
        let cameras = (bake.layout != BakeLayout::Deaths).then(|| CameraController::new(world, cast, ASPECT));
        Ok(Self { baker: Baker::new(bake, world, last, crowd_names)?, cameras: cameras.transpose()? })
    }
}

impl Output for BakeOutput {
    fn is_due(&self, step: u32) -> bool {
        self.baker.is_due(step)
    }

    fn record(&mut self, world: &mut World) -> Result<()> {
        let camera = self.cameras.as_mut().map(|cameras| cameras.scenes_own(world)).transpose()?;
        self.baker.record(world, camera.flatten())
    }

    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()> {
        self.baker.finish(world).map(|warnings| report.warnings.extend(warnings))
    }
}
