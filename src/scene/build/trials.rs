//! The scene key `only`. The others keep their slots, so those that are run take the same steps as in the whole crowd.

use super::cast::Cast;
use crate::error::{Error, Result};
use crate::sim::Action;

const OTHERWISE: &str = "--bake-ragdolls bakes some of any crowd, and a [[camera]] can follow one";

impl Cast<'_> {
    /// The numbers of those that could be run alone, in rising order. There is at least one.
    #[cfg(feature = "cli")]
    pub(crate) fn trials(&self) -> Result<Vec<u64>> {
        if self.scene.resumed.is_some() {
            return Err(Error::input("a snapshot holds all its members; choose them from its scene"));
        }
        let mut trials = self.independent_members()?;
        if !self.scene.only().is_empty() {
            let is_run = self.members_to_run()?;
            trials.retain(|&number| is_run(number));
        }
        Ok(trials)
    }

    fn independent_members(&self) -> Result<Vec<u64>> {
        let file = &self.scene.file;
        let chases = self
            .events
            .iter()
            .flat_map(|planned| &planned.event.actions)
            .any(|own| matches!(own, Action::Chase(_)));
        let cause = if !file.shot.is_empty() {
            "a shot stops at the first member that it meets, so none can be run alone"
        } else if chases {
            "those who chase a crowd depend on its members, so none can be run alone"
        } else {
            "only members of a crowd with `isolated = true` do the same alone"
        };
        let (mut next, mut members) = (0, Vec::new());
        for group in file.groups.iter().filter(|_| file.shot.is_empty() && !chases) {
            members.extend((next..next + group.count()).filter(|_| group.isolated));
            next += group.count();
        }
        if members.is_empty() { Err(Error::input(format!("{cause}; {OTHERWISE}"))) } else { Ok(members) }
    }

    pub(crate) fn check_trial(&self, number: u64, trials: &[u64]) -> Result<()> {
        let count: u64 = self.scene.file.groups.iter().map(|group| group.count()).sum();
        match trials.binary_search(&number) {
            Ok(_) => Ok(()),
            Err(_) if number >= count => Err(Error::input(format!(
                "there is no ragdoll {number}: the scene has {count}, numbered from 0"
            ))),
            Err(_) => Err(Error::input(format!(
                "ragdoll {number} is not one of the scene's isolated members; {OTHERWISE}"
            ))),
        }
    }

    /// Tells whether the ragdoll of a number is to be run.
    pub(super) fn members_to_run(&self) -> Result<impl Fn(u64) -> bool + use<>> {
        let mut only = self.scene.only().to_vec();
        only.sort_unstable();
        if !only.is_empty() {
            let checked = (self.independent_members())
                .and_then(|trials| only.iter().try_for_each(|&number| self.check_trial(number, &trials)));
            checked.map_err(|error| self.scene.document.locate("only", error))?;
        }
        Ok(move |number: u64| only.is_empty() || only.binary_search(&number).is_ok())
    }
}
