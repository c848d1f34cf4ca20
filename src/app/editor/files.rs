//! Opening, saving and leaving a document.

use std::path::Path;

use super::dialogs::Dialog;
use super::purpose::{Next, Purpose};
use super::{Document, Editor};
use crate::app::file_dialog::FileDialog;
use crate::error::Result;
use crate::rig::edit::Edit;
use crate::rig::{Rig, RigFile};

impl Editor {
    /// Resets the editor for a newly opened document, and offers any autosave.
    pub(super) fn begin(&mut self) {
        self.reset();
        self.notice.say("");
        self.dialog = self
            .notice
            .check(self.recovery.find(&self.document))
            .flatten()
            .map(|file| Dialog::Recover(file.into()));
    }

    fn reset(&mut self) {
        self.stop_simulation();
        (self.selection, self.player, self.tree, self.fitting) = Default::default();
        (self.preset, self.shown) = (None, Rig::default());
        self.simulation.settings.joints_off.clear();
        self.viewport.end_drag();
        self.diagnostics.forget();
        self.refresh();
        self.preview.stand(&self.shown);
        self.reset_camera();
    }

    pub(super) fn recover(&mut self, file: RigFile) -> Result<()> {
        // The autosave's path is relative to another folder, so compare canonical paths.
        let real = |path: &Path| path.canonicalize().ok();
        let is_other = |path: &&Path| real(path) != self.document.character_path().and_then(real);
        let other = file.character.as_deref().filter(is_other).and_then(real);
        let found = other.map_or(Ok(()), |path| self.use_character(&path));
        self.apply(&Edit::Replace(file.rig)).and(found)
    }

    pub(super) fn use_character(&mut self, path: &Path) -> Result<()> {
        self.document.use_character(path)?;
        self.reset();
        self.recovery.invalidate();
        Ok(())
    }

    pub(super) fn browse(&mut self, purpose: Purpose) {
        let suggested = self.document.suggested_path();
        self.dialog =
            Some(Dialog::File(FileDialog::open(&self.picker, &purpose.prompt(), &suggested), purpose));
    }

    /// Saves, asking for a path if there is none yet, and then proceeds with `next`.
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
        self.proceed(next)
    }

    /// Proceeds with `next`, after asking about any unsaved work.
    pub(super) fn confirm_then(&mut self, next: Next) {
        if matches!(self.dialog, Some(Dialog::Recover(_))) {
            // The autosave stays on disk, to be offered again.
            self.is_closed = true;
        } else if self.document.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(next));
        } else {
            let outcome = self.proceed(next);
            self.notice.check(outcome);
        }
    }

    /// Unsaved work is dropped, unless the next file cannot be opened.
    pub(super) fn proceed(&mut self, next: Next) -> Result<()> {
        match next {
            Next::Stay => {}
            Next::Close => {
                self.recovery.discard();
                self.is_closed = true;
            }
            Next::Open(path) => {
                self.document = Document::open(&path, &Default::default())?;
                self.recovery.discard();
                self.begin();
            }
        }
        Ok(())
    }
}
