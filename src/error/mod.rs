//! The one error type: a cause, with the file and the place in it where they are known.

mod names;
mod ranges;

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use names::{find_by_name, nearest_name};
pub(crate) use ranges::check_range;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, setting or argument cannot be used as given.
    Input,
    /// There is no usable GPU, or it failed.
    Gpu,
}

/// A failure, worded for the person who has to mend it.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    file: Option<PathBuf>,
    place: Option<String>,
    cause: String,
}

impl Error {
    /// An error in a file, setting or argument.
    pub fn input(cause: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, file: None, place: None, cause: cause.into() }
    }

    pub(crate) fn gpu(cause: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Gpu, ..Self::input(cause) }
    }

    /// Names the file at fault. If another is named already, this one becomes the file that led to it.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        if self.file.as_deref() != Some(file.as_ref()) {
            self.fold_file_into_cause();
            self.file = Some(file.as_ref().to_owned());
        }
        self
    }

    /// Names the place at fault, such as a line, a key or a bone. Outer places are added last.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.fold_file_into_cause();
        self.place = Some(match self.place {
            Some(inner) => format!("{place}: {inner}"),
            None => place.to_string(),
        });
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    fn fold_file_into_cause(&mut self) {
        if self.file.is_some() {
            self.cause = self.to_string();
            (self.file, self.place) = (None, None);
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
