//! Keeps unsaved work on the disk, so that a crash loses nothing.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Document;
use crate::error::{Error, Result};
use crate::io::{AtomicFile, read_text};
use crate::rig::{RigFile, RigTexts};

const VERSION: u32 = 1;

/// Where this user's programs keep their state.
pub(crate) fn state_folder() -> PathBuf {
    let variable = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let in_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let folder = variable("XDG_STATE_HOME").or_else(|| variable("LOCALAPPDATA"));
    folder.or_else(|| Some(variable("HOME")?.join(in_home))).unwrap_or_else(std::env::temp_dir).join("throng")
}

#[derive(Serialize, Deserialize)]
struct Autosave {
    version: u32,
    /// What was being edited.
    source: String,
    rdl: String,
    rlx: String,
}

pub(super) struct Recovery {
    folder: PathBuf,
    /// The autosave that this editor may remove, and the last revision that was handled.
    written: Option<PathBuf>,
    revision: Option<u64>,
}

impl Recovery {
    pub(super) fn new(state_folder: PathBuf) -> Self {
        Self { folder: state_folder.join("unsaved"), written: None, revision: None }
    }

    fn path_for(&self, document: &Document) -> PathBuf {
        self.folder.join(format!("{:08x}.json", crc32fast::hash(source_of(document).as_bytes())))
    }

    /// The autosave of this document, if an editor last exited without saving or discarding it.
    pub(super) fn find(&mut self, document: &Document) -> Result<Option<RigFile>> {
        let path = self.path_for(document);
        (self.written, self.revision) = (None, None);
        if !path.exists() {
            return Ok(None);
        }
        let unreadable =
            |cause: String| Error::input(format!("unsaved work cannot be read: {cause}")).in_file(&path);
        let autosave: Autosave =
            serde_json::from_str(&read_text(&path)?).map_err(|error| unreadable(error.to_string()))?;
        if autosave.version != VERSION {
            return Err(unreadable(format!("it is of version {}, and not {VERSION}", autosave.version)));
        }
        if autosave.source != source_of(document) {
            return Ok(None);
        }
        let file = RigFile::from_texts(
            &RigTexts { rdl: autosave.rdl, rlx: autosave.rlx },
            path.with_extension("rdl"),
        )?;
        self.written = Some(path);
        Ok(Some(file).filter(|file| file.rig != *document.history.rig()))
    }

    /// Call every frame. Nothing is written during a drag, or while a dialog is open.
    pub(super) fn autosave(&mut self, document: &Document, is_asking: bool) -> Result<()> {
        let revision = Some(document.history.revision());
        if is_asking || document.history.is_dragging() || self.revision == revision {
            return Ok(());
        }
        self.revision = revision;
        if !document.is_unsaved() {
            self.discard();
            return Ok(());
        }
        let path = self.path_for(document);
        let RigTexts { rdl, rlx } = document.file().to_texts(path.with_extension("rdl"));
        let autosave = Autosave { version: VERSION, source: source_of(document), rdl, rlx };
        write(&self.written.insert(path).clone(), &autosave)
            .map_err(|error| error.at("unsaved work is not being kept"))
    }

    /// Forces the next autosave, after a change that was not an edit.
    pub(super) fn invalidate(&mut self) {
        self.revision = None;
    }

    pub(super) fn discard(&mut self) {
        self.written.take().map(fs::remove_file);
    }
}

fn write(path: &Path, autosave: &Autosave) -> Result<()> {
    path.parent().map(fs::create_dir_all);
    let mut file = AtomicFile::create(path)?;
    file.write(&serde_json::to_vec(autosave).map_err(|error| Error::input(error.to_string()))?)?;
    file.commit()
}

fn source_of(document: &Document) -> String {
    let source = document.source();
    fs::canonicalize(source).as_deref().unwrap_or(source).to_string_lossy().into_owned()
}
