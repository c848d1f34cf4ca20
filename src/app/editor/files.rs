//! Opening, saving and leaving a document.

use std::path::Path;

use super::dialogs::Dialog;
use super::file_dialog::{FileDialog, Next, Purpose};
use super::{Document, Editor};
use crate::error::Result;
use crate::rig::edit::Edit;
use crate::rig::{Rig, RigFile};

impl Editor {
    /// Starts on the document that has just been put in.
    pub(super) fn begin(&mut self) {
        self.start_afresh();
        self.notice.say("");
        self.dialog = self
            .notice
            .check(self.recovery.find(&self.document))
            .flatten()
            .map(|file| Dialog::Recover(file.into()));
    }

    fn start_afresh(&mut self) {
        self.stop_trial();
        (self.selection, self.player, self.tree, self.fitting) = Default::default();
        (self.preset, self.shown) = (None, Rig::default());
        self.trial.settings.joints_off.clear();
        self.workbench.let_go();
        self.findings.forget();
        self.refresh();
        self.stance.stand(&self.shown);
        self.reset_camera();
    }

    pub(super) fn recover(&mut self, file: RigFile) -> Result<()> {
        // Its path is written from another folder, so it is the files themselves that are compared.
        let real = |path: &Path| path.canonicalize().ok();
        let is_other = |path: &&Path| real(path) != self.document.character_path().and_then(real);
        let other = file.character.as_deref().filter(is_other).and_then(real);
        let found = other.map_or(Ok(()), |path| self.use_character(&path));
        self.apply(&Edit::Replace(file.rig)).and(found)
    }

    pub(super) fn use_character(&mut self, path: &Path) -> Result<()> {
        self.document.use_character(path)?;
        self.start_afresh();
        self.recovery.fall_behind();
        Ok(())
    }

    pub(super) fn browse(&mut self, purpose: Purpose) {
        let suggested = self.document.suggested_path();
        self.dialog = Some(Dialog::File(FileDialog::open(&self.picker, purpose, &suggested)));
    }

    /// Saves, asking where if there is no file yet, and then goes on.
    pub(super) fn save(&mut self, next: Next) -> Result<()> {
        match self.document.path.clone() {
            Some(path) => return self.save_as(&path, next),
            None => self.browse(Purpose::Save(next)),
        }
        Ok(())
    }

    pub(super) fn save_as(&mut self, path: &Path, next: Next) -> Result<()> {
        self.document.save(path)?;
        self.recovery.discard();
        self.notice.say(format!("Saved {} and its .rlx.", path.with_extension("rdl").display()));
        self.go_on(next)
    }

    /// Goes on, after asking about any unsaved work.
    pub(super) fn leave(&mut self, next: Next) {
        if matches!(self.dialog, Some(Dialog::Recover(_))) {
            // What was found stays on the disk, to be offered again.
            self.is_closed = true;
        } else if self.document.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(next));
        } else {
            let outcome = self.go_on(next);
            self.notice.check(outcome);
        }
    }

    /// Unsaved work is dropped, unless the next file cannot be opened.
    pub(super) fn go_on(&mut self, next: Next) -> Result<()> {
        match next {
            Next::Stay => {}
            Next::Close => {
                self.recovery.discard();
                self.is_closed = true;
            }
            Next::Open(path) => {
                self.document = Document::open(&path, None)?;
                self.recovery.discard();
                self.begin();
            }
        }
        Ok(())
    }
}
