//! Records which files a job reads.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::Result;

thread_local! {
    /// What this thread has read since the innermost [`Inputs::record`] began.
    static RECORDING: RefCell<Option<Inputs>> = const { RefCell::new(None) };
}

/// The files that something was made from. They are kept with it, so that unrelated jobs may overwrite them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs(BTreeSet<PathBuf>);

/// Provenance does not affect equality.
impl PartialEq for Inputs {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The enclosing recording, which resumes when this is dropped.
struct OuterRecording(Option<Inputs>);

impl Drop for OuterRecording {
    fn drop(&mut self) {
        let inner = RECORDING.take().unwrap_or_default();
        RECORDING.set(self.0.take().map(|outer| outer.with(&inner)));
    }
}

impl Inputs {
    /// Does some work, and gives the files that it read.
    pub(crate) fn record<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Self)> {
        let _outer = OuterRecording(RECORDING.replace(Some(Self::default())));
        Ok((work()?, RECORDING.with_borrow(Clone::clone).unwrap_or_default()))
    }

    /// Counts a file as read. Call it for one that belongs to a model but is not opened, such as a normal map.
    pub(crate) fn note(path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        RECORDING.with_borrow_mut(|recording| recording.as_mut().map(|inputs| inputs.0.insert(path)));
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn besides<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Path> {
        self.0.difference(&other.0).map(PathBuf::as_path)
    }

    #[must_use]
    pub(crate) fn with(mut self, other: &Self) -> Self {
        self.0.extend(other.0.iter().cloned());
        self
    }
}
