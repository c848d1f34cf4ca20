//! Questions that must be answered before anything else is done.

use std::path::PathBuf;

use egui::{Id, Modal, Ui};

use super::Editor;
use super::browser::{Browser, Purpose};
use crate::error::Result;
use crate::rig::edit::Edit;
use crate::rig::{Rig, RigFile};

/// What the user was about to do.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Next {
    Stay,
    Close,
    Open(PathBuf),
}

pub(super) enum Dialog {
    Unsaved(Next),
    DeleteRagdoll,
    Recover(Box<RigFile>),
    Browse(Browser),
    Overwrite(PathBuf, Next),
}

impl Editor {
    pub(super) fn dialogs(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let name = self.document.name();
        let (question, answers): (String, &[&str]) = match &mut dialog {
            Dialog::Unsaved(_) => {
                (format!("Save the changes to {name}?"), &["Save them", "Discard them", "Cancel"])
            }
            Dialog::DeleteRagdoll => (
                "Delete every body, joint and preset? Undo brings them back.".into(),
                &["Delete them", "Cancel"],
            ),
            Dialog::Recover(_) => (
                format!("The editor was last ended with unsaved changes to {name}."),
                &["Recover them", "Discard them"],
            ),
            Dialog::Overwrite(path, _) => {
                (format!("{} exists already.", path.display()), &["Replace it", "Cancel"])
            }
            Dialog::Browse(browser) => {
                let modal = Modal::new(Id::unique("browser")).show(ui, |ui| browser.show(ui));
                let outcome = match (modal.should_close(), modal.inner) {
                    (_, Some(path)) => self.take_path(path, browser.purpose.clone()),
                    (true, None) => Ok(()),
                    (false, None) => return self.dialog = Some(dialog),
                };
                self.notice.check(outcome);
                return;
            }
        };
        let modal = Modal::new(Id::unique("question")).show(ui, |ui| {
            ui.set_max_width(420.0);
            ui.label(question);
            ui.add_space(8.0);
            let buttons =
                |ui: &mut Ui| answers.iter().map(|&it| ui.button(it).clicked()).collect::<Vec<bool>>();
            ui.horizontal(buttons).inner.iter().position(|&is_clicked| is_clicked)
        });
        let is_dismissed = modal.should_close() && !matches!(dialog, Dialog::Recover(_));
        let outcome = match (dialog, modal.inner) {
            (dialog, None) if !is_dismissed => return self.dialog = Some(dialog),
            (Dialog::Unsaved(next), Some(0)) => self.save(next),
            (Dialog::Unsaved(next), Some(1)) => self.go_on(next),
            (Dialog::DeleteRagdoll, Some(0)) => self.apply(&Edit::Replace(Rig::default())),
            (Dialog::Recover(file), Some(0)) => self.recover(*file),
            (Dialog::Overwrite(path, next), Some(0)) => self.save_as(&path, next),
            _ => Ok(()),
        };
        self.notice.check(outcome);
    }

    fn take_path(&mut self, path: PathBuf, purpose: Purpose) -> Result<()> {
        match purpose {
            Purpose::Open => self.leave(Next::Open(path)),
            Purpose::Character => self.use_character(&path)?,
            Purpose::Save(next) if path.exists() || path.with_extension("rlx").exists() => {
                self.dialog = Some(Dialog::Overwrite(path, next));
            }
            Purpose::Save(next) => self.save_as(&path, next)?,
        }
        Ok(())
    }
}
