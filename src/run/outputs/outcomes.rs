//! `--outcomes`: a row for each ragdoll.

use super::output::Output;
use crate::error::Result;
use crate::export::write_outcomes;
use crate::io::AtomicFile;
use crate::run::report::Report;
use crate::sim::World;

pub(super) struct OutcomesOutput(pub(super) AtomicFile);

impl Output for OutcomesOutput {
    fn finish(self: Box<Self>, world: &mut World, _: &mut Report) -> Result<()> {
        write_outcomes(self.0, world)
    }
}
