//! Checks a run's figures against a scene's `[expect]`.

mod bounds;
mod presence;

pub use bounds::Verdict;
pub(crate) use bounds::list_figures;
pub(crate) use presence::Presence;

use super::parse::Scene;
use crate::error::Result;

impl Scene {
    /// Checks a run's JSON against the keys of `[expect]` that apply. A figure that the JSON lacks is an error.
    pub(crate) fn judge(
        &self,
        figures: &serde_json::Value,
        presence: Presence,
        applies: impl Fn(&str) -> bool,
    ) -> Result<Vec<Verdict>> {
        let mut table = self.file.expect.clone();
        table.retain(|key, _| applies(key));
        let expectations = bounds::read(&self.document, &table, figures)?;
        Ok(expectations.iter().map(|expectation| expectation.judge(figures, presence)).collect())
    }
}
