//! `--bake`: glTF animation.

use super::output::Output;
use crate::error::Result;
use crate::export::Baker;
use crate::run::report::Report;
use crate::sim::World;

impl Output for Baker {
    fn is_due(&self, step: u32) -> bool {
        Baker::is_due(self, step)
    }

    fn record(&mut self, world: &mut World) -> Result<()> {
        Baker::record(self, world)
    }

    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()> {
        Baker::finish(*self, world).map(|warnings| report.warnings.extend(warnings))
    }
}
