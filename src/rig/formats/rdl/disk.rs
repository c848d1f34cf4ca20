//! Opens and saves the two files. They cannot be replaced atomically, so when both change, their new texts first go
//! into a journal, which is removed once both are in place. A leftover journal holds the result of an interrupted save.

use std::fs;
use std::path::{Path, PathBuf};

use super::{RigTexts, paths};
use crate::error::{Error, Result};
use crate::io::{AtomicFile, Targets, is_same_file, read_bytes, read_text};
use crate::rig::RigFile;

/// Parts the two texts in a journal. XML cannot hold it.
const DIVIDER: char = '\0';

impl RigFile {
    /// Opens `NAME.rdl` and `NAME.rlx`, given either.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let [rdl, rlx] = checked_pair(path)?;
        let journal = journal_of(&rdl);
        if journal.exists() {
            return Self::recover(&journal, path);
        }
        if let Some(other) = [&rdl, &rlx].into_iter().find(|file| path.exists() && !file.exists()) {
            let cause = format!("the other half of the rig, {}, is missing", other.display());
            return Err(Error::input(cause).in_file(path));
        }
        Self::from_texts(&RigTexts { rdl: read_text(&rdl)?, rlx: read_text(&rlx)? }, path)
    }

    /// Writes `NAME.rdl` and `NAME.rlx`, given either. Whatever goes wrong, [`Self::open`] then finds either
    /// the old rig or the new one, whole. A rig that could not be opened again is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let paths = checked_pair(path)?;
        Self::targets(path)?;
        if let Some(own) = paths.iter().find(|own| self.character.iter().any(|it| is_same_file(it, own))) {
            return Err(
                Error::input("is the rig's character, which would be lost; give another name").in_file(own)
            );
        }
        let texts = self.to_texts(path);
        let refuse = |error: Error| error.at("the rig cannot be saved").in_file(path);
        if !self.rig.bodies.is_empty() {
            self.rig.validate().map_err(refuse)?;
        }
        Self::from_texts(&texts, path).map_err(refuse)?;
        let mut changed: Vec<AtomicFile> = Vec::new();
        for (path, text) in paths.iter().zip([&texts.rdl, &texts.rlx]) {
            if !read_text(path).is_ok_and(|old| old == *text) {
                changed.push(staged(path, text)?);
            }
        }
        let journal = journal_of(&paths[0]);
        let has_journal = changed.len() > 1 || journal.exists();
        if has_journal {
            staged(&journal, &format!("{}{DIVIDER}{}", texts.rdl, texts.rlx))?.commit()?;
        }
        changed.into_iter().try_for_each(AtomicFile::commit)?;
        if has_journal {
            fs::remove_file(&journal)
                .map_err(|error| Error::input(format!("cannot be removed: {error}")).in_file(&journal))?;
        }
        Ok(())
    }

    /// The files that [`Self::save`] writes.
    pub(crate) fn targets(path: &Path) -> Result<Targets> {
        Targets::new(Self::files(path))
    }

    /// The same for a rig read from `source`, which may be overwritten as a whole but not by half.
    #[cfg(feature = "cli")]
    pub(crate) fn targets_from(source: &Path, path: &Path) -> Result<Targets> {
        let (mut targets, old, new) = (Self::targets(path)?, Self::files(source), Self::files(path));
        if old[..2].iter().zip(&new).all(|(old, new)| is_same_file(old, new)) {
            old.iter().for_each(|file| targets.allow_in_place(file));
        }
        Ok(targets)
    }

    fn files(path: &Path) -> [PathBuf; 3] {
        let [rdl, rlx] = paths::pair_of(path);
        let journal = journal_of(&rdl);
        [rdl, rlx, journal]
    }

    fn recover(journal: &Path, path: &Path) -> Result<Self> {
        // The divider is a zero byte, which no text file may have.
        let bytes = read_bytes(journal)?;
        let text = String::from_utf8_lossy(&bytes);
        let (rdl, rlx) = text.split_once(DIVIDER).ok_or_else(|| {
            Error::input("is not what an interrupted save leaves; move it out of the way").in_file(journal)
        })?;
        let texts = RigTexts { rdl: rdl.to_owned(), rlx: rlx.to_owned() };
        let mut file = Self::from_texts(&texts, path).map_err(|error| error.in_file(journal))?;
        file.warnings.push(format!(
            "the last save of {} was interrupted, so the rig is read from {}; save it again to finish",
            path.display(),
            journal.display()
        ));
        Ok(file)
    }
}

fn checked_pair(path: &Path) -> Result<[PathBuf; 2]> {
    let pair = paths::pair_of(path);
    if pair.iter().any(|file| file == path) {
        return Ok(pair);
    }
    Err(Error::input("is not a rig file: its name must end in .rdl or .rlx").in_file(path))
}

fn journal_of(rdl: &Path) -> PathBuf {
    rdl.with_extension("rdl-saving")
}

/// Writes and syncs the text, so that only the rename is left.
fn staged(path: &Path, text: &str) -> Result<AtomicFile> {
    let mut file = AtomicFile::create(path)?;
    file.write(text.as_bytes())?;
    file.sync()?;
    Ok(file)
}
