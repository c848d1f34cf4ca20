use std::path::PathBuf;

use super::annotations::Annotations;
use crate::character::LoadOptions;
use crate::rig::Rig;

/// What a pair of rig files holds. `docs/reference/formats.md` describes the format.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RigFile {
    /// As it was saved. [`Rig::on`] puts it on a character.
    pub rig: Rig,
    /// The character's file, as a path that can be opened, or a name that starts with `builtin:`.
    /// It is saved relative to the rig's files.
    pub character: Option<PathBuf>,
    /// Metres for each unit of the character's file, if that is not to be guessed.
    pub unit_scale: Option<f32>,
    /// The figure to take from that file, if it has several.
    pub figure: Option<String>,
    /// What was odd in the files, and what was done about it. It is not saved.
    pub warnings: Vec<String>,
    pub(super) annotations: Annotations,
}

impl RigFile {
    /// A rig that names no character.
    pub fn new(rig: Rig) -> Self {
        Self { rig, ..Self::default() }
    }

    /// How its character is read. What `given` sets has the last word.
    pub(crate) fn load_options(&self, given: &LoadOptions) -> LoadOptions {
        given.clone().or(self.unit_scale, self.figure.clone())
    }

    /// The same with [`Self::character`] set.
    #[must_use]
    pub fn with_character(mut self, character: impl Into<PathBuf>) -> Self {
        self.character = Some(character.into());
        self
    }
}
