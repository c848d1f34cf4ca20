//! Modal dialogs.

use std::path::PathBuf;
use std::task::Poll;

use egui::{Id, Modal, Ui};

use super::Editor;
use super::purpose::{Next, Purpose};
use crate::app::file_dialog::{FileDialog, NOTHING_CHOSEN};
use crate::error::Result;
use crate::rig::edit::Edit;
use crate::rig::{Rig, RigFile};

pub(super) enum Dialog {
    Unsaved(Next),
    DeleteRagdoll,
    Recover(Box<RigFile>),
    File(FileDialog, Purpose),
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
            Dialog::File(file_dialog, purpose) => match file_dialog.poll(ui) {
                Poll::Ready(Some(path)) => {
                    let outcome = self.take_path(path, purpose.clone());
                    self.notice.check(outcome);
                    return ui.request_repaint();
                }
                Poll::Ready(None) => {
                    self.notice.say(NOTHING_CHOSEN);
                    return ui.request_repaint();
                }
                Poll::Pending => ("Choose a file in the dialog.".into(), &["Cancel"]),
            },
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
            (Dialog::Unsaved(next), Some(1)) => self.proceed(next),
            (Dialog::DeleteRagdoll, Some(0)) => self.apply(&Edit::Replace(Rig::default())),
            (Dialog::Recover(file), Some(0)) => self.recover(*file),
            (Dialog::Overwrite(path, next), Some(0)) => self.save_as(&path, next),
            _ => Ok(()),
        };
        self.notice.check(outcome);
    }

    fn take_path(&mut self, path: PathBuf, purpose: Purpose) -> Result<()> {
        let prompt = purpose.prompt();
        let path = if prompt.is_for_saving { prompt.completed(&path).with_extension("rdl") } else { path };
        match purpose {
            Purpose::Open => self.confirm_then(Next::Open(path)),
            Purpose::Character => self.use_character(&path)?,
            Purpose::Save(next) if path.exists() || path.with_extension("rlx").exists() => {
                self.dialog = Some(Dialog::Overwrite(path, next));
            }
            Purpose::Save(next) => self.save_as(&path, next)?,
        }
        Ok(())
    }
}
