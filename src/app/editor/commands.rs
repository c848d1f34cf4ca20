//! What the toolbar, the menus and the keys ask for.

use std::path::PathBuf;

use super::Editor;
use super::dialogs::Dialog;
use super::fitting::Scope;
use super::purpose::{Next, Purpose};
use crate::error::{Error, Result};
use crate::rig::edit::{ColliderRef, Edit, History, Kind, Part, Set};
use crate::rig::{ColliderKind, ControlTarget};

#[derive(Clone, Debug)]
pub(super) enum Command {
    Open,
    OpenFile(PathBuf),
    ChooseCharacter,
    Save,
    SaveAs,
    DeleteRagdoll,
    Undo,
    Redo,
    Simulate,
    TryAsCrowd,
    Playback,
    ResetCamera,
    FrameSelection,
    Fit(Scope),
    AddWithAncestors,
    RemoveWithDescendants,
    ClearChildren,
    Delete,
    AddCollider(Set, ColliderKind),
    /// Applies to the selected bodies, or to all if none is selected.
    CopyColliders(Set, Set),
    Join,
    AddControl(ControlTarget),
    Copy,
    CopyShapes,
    /// Asks the window for the clipboard's text.
    Paste,
    PasteText(String),
    Mirror,
    /// From the left if true.
    MirrorSide(bool),
    SelectAll,
    FitLimits,
    FitSelectedLimits,
    ShowPreset(Option<usize>),
    Edit(Edit),
    /// An edit that replaces the previous one of the same drag.
    Drag(Edit),
}

impl Editor {
    pub(super) fn run_pending(&mut self) {
        for command in std::mem::take(&mut self.pending) {
            self.notice.say("");
            let outcome = self
                .disabled_reason(&command)
                .map_or_else(|| self.run(command), |why| Err(Error::input(why)));
            self.notice.check(outcome);
        }
    }

    /// Why a command cannot be run now, if it cannot.
    pub(super) fn disabled_reason(&self, command: &Command) -> Option<&'static str> {
        use Command::*;
        let ([undo, redo], bodies) = (self.document.history.names(), self.selected_bodies().len());
        let needs = |is_met: bool, what: &'static str| (!is_met).then_some(what);
        let a_body = needs(bodies > 0, "Select a body first.");
        let a_ragdoll = needs(!self.shown.bodies.is_empty(), "There is no ragdoll; rebuild it first.");
        let real_bones = self.document.character.skeleton.bones.len();
        let a_character = needs(real_bones > 0, "This needs the character.");
        let a_bone =
            needs(self.selected_bones().iter().any(|&bone| bone < real_bones), "Select a bone first.");
        let a_part = needs(
            self.selection.parts().iter().any(|part| part.kind() != Kind::Bone),
            "Select a part first.",
        );
        match command {
            Undo => needs(undo.is_some(), "There is nothing to undo."),
            Redo => needs(redo.is_some(), "There is nothing to redo."),
            DeleteRagdoll | Simulate | TryAsCrowd | CopyColliders(..) | MirrorSide(_) => a_ragdoll,
            Playback => needs(!self.document.model.clips.is_empty(), "The character has no clips."),
            Fit(Scope::Everything) => a_character,
            Fit(_) | AddWithAncestors => a_character.or(a_bone),
            RemoveWithDescendants | ClearChildren | FrameSelection => {
                needs(self.selection.last().is_some(), "Select something first.")
            }
            Delete | AddCollider(..) | AddControl(_) | CopyShapes | Paste => a_body,
            Copy | Mirror => a_part,
            Join => needs(bodies == 2, "Select two bodies."),
            FitLimits | FitSelectedLimits => {
                a_ragdoll.or(needs(!self.player.chosen().is_empty(), "Tick or show a clip first."))
            }
            _ => None,
        }
    }

    fn run(&mut self, command: Command) -> Result<()> {
        let (parts, bodies) = (self.selection.parts().to_vec(), self.selected_bodies());
        match command {
            Command::Open => self.browse(Purpose::Open),
            Command::OpenFile(path) => self.confirm_then(Next::Open(path)),
            Command::ChooseCharacter => self.browse(Purpose::Character),
            Command::Save => self.save(Next::Stay)?,
            Command::SaveAs => self.browse(Purpose::Save(Next::Stay)),
            Command::DeleteRagdoll => self.dialog = Some(Dialog::DeleteRagdoll),
            Command::Undo => self.step_history(History::undo),
            Command::Redo => self.step_history(History::redo),
            Command::Simulate => self.toggle_simulation(false),
            Command::TryAsCrowd => self.toggle_simulation(true),
            Command::Playback => self.player.toggle(&self.document.model),
            Command::ResetCamera => self.reset_camera(),
            Command::FrameSelection => self.frame_selection(),
            Command::Fit(scope) => self.fitting.scope = Some(scope),
            Command::AddWithAncestors => {
                let bones = self.shown.missing_ancestry(&self.document.character, &self.real_bones());
                if bones.is_empty() {
                    return Err(Error::input("It and its ancestors are in the ragdoll already."));
                }
                self.create_bodies(bones)?;
            }
            Command::RemoveWithDescendants => self.delete_below(bodies)?,
            Command::ClearChildren => self.delete_below(Vec::new())?,
            Command::Delete => {
                let target = |part: Part| {
                    if part.kind() == Kind::Bone { self.body_of(part).map(Part::Body) } else { Some(part) }
                };
                self.apply(&Edit::Delete(parts.into_iter().filter_map(target).collect()))?;
                self.select([]);
            }
            Command::AddCollider(set, kind) => {
                self.apply(&Edit::AddCollider { bodies: bodies.clone(), set, kind })?;
                let added =
                    bodies.iter().filter_map(|&body| ColliderRef::all_in(&self.shown, body, set).last());
                self.select(added.map(Part::Collider).collect::<Vec<Part>>());
                self.viewport.shows.sets[set as usize] = true;
            }
            Command::CopyColliders(from, to) => {
                let bodies = if bodies.is_empty() { (0..self.shown.bodies.len()).collect() } else { bodies };
                self.apply(&Edit::CopyColliders { bodies, from, to })?;
                self.viewport.shows.sets[to as usize] = true;
            }
            Command::Join => {
                self.apply(&Edit::Join([bodies[0], bodies[1]]))?;
                let joint = self.shown.joints.len() - 1;
                self.select([Part::Joint(joint)]);
                let [parent, child] = self.bones_of_joint(joint);
                self.notice.say(format!("`{child}` now hangs from `{parent}`."));
            }
            Command::AddControl(target) => {
                self.apply(&Edit::AddControl { bodies: bodies.clone(), target })?;
                self.select(bodies.into_iter().map(Part::Control));
            }
            Command::Copy => self.copy(&parts),
            Command::CopyShapes => {
                let all = bodies.iter().flat_map(|&body| Part::all_of(&self.shown, body));
                self.copy(&all.filter(|part| part.kind() == Kind::Collider).collect::<Vec<Part>>());
            }
            Command::Paste => self.clipboard.wants_paste = true,
            Command::PasteText(text) => self.paste(&text)?,
            Command::Mirror => self.mirror(parts)?,
            Command::MirrorSide(is_left) => {
                let side = self.shown.side(is_left).into_iter();
                self.mirror(side.flat_map(|body| Part::all_of(&self.shown, body)).collect())?;
            }
            Command::SelectAll => self.select_all(),
            Command::FitLimits => self.fit_limits((0..self.shown.joints.len()).collect())?,
            Command::FitSelectedLimits => self.fit_limits(self.selection.joints())?,
            Command::ShowPreset(preset) => {
                self.preset = preset;
                self.refresh();
            }
            Command::Edit(edit) => self.apply(&edit)?,
            Command::Drag(edit) => self.edit(&edit, History::drag)?,
        }
        Ok(())
    }

    fn step_history(&mut self, step: fn(&mut History) -> bool) {
        self.viewport.end_drag();
        step(&mut self.document.history);
        self.refresh();
    }

    /// The selected bones that the character has.
    pub(super) fn real_bones(&self) -> Vec<usize> {
        let count = self.document.character.skeleton.bones.len();
        self.selected_bones().into_iter().filter(|&bone| bone < count).collect()
    }

    /// The bodies below the selection in the skeleton, or beyond it in the ragdoll.
    fn bodies_below(&self) -> Vec<usize> {
        let (tops, own) = (self.selected_bones(), self.selected_bodies());
        let beyond: Vec<usize> = own.iter().flat_map(|&body| self.shown.chain(body).split_off(1)).collect();
        let is_below =
            |body: usize| self.document.model.skeleton.is_below(self.preview.bone_of_body[body], &tops);
        (0..self.shown.bodies.len()).filter(|body| beyond.contains(body) || is_below(*body)).collect()
    }

    fn delete_below(&mut self, also: Vec<usize>) -> Result<()> {
        self.apply(&Edit::Delete(self.bodies_below().into_iter().chain(also).map(Part::Body).collect()))
    }

    /// Selects every part of the same kind below the selection, or every body if nothing is selected.
    fn select_all(&mut self) {
        let Some(last) = self.selection.last() else {
            return self.select((0..self.shown.bodies.len()).map(Part::Body));
        };
        let (skeleton, tops) = (&self.document.model.skeleton, self.selected_bones());
        let bones = (0..skeleton.bones.len()).filter(|&bone| skeleton.is_below(bone, &tops)).map(Part::Bone);
        let bodies = self.selected_bodies().into_iter().chain(self.bodies_below());
        let is_alike = |part: &Part| match (*part, last) {
            (Part::Collider(own), Part::Collider(first)) => own.set == first.set,
            _ => part.kind() == last.kind(),
        };
        let below = bones.chain(bodies.flat_map(|body| Part::all_of(&self.shown, body))).filter(is_alike);
        self.selection = below.chain(self.selection.of_kind(last.kind())).collect();
    }

    fn mirror(&mut self, parts: Vec<Part>) -> Result<()> {
        self.apply(&Edit::Mirror(parts))?;
        self.notice.say("Mirrored to the other side.");
        Ok(())
    }

    fn fit_limits(&mut self, joints: Vec<usize>) -> Result<()> {
        const MOST_LISTED: usize = 8;
        let (clips, margin, before) =
            (self.player.chosen(), self.player.margin_degrees.to_radians(), self.shown.clone());
        self.apply(&Edit::FitLimits { joints, clips, margin, narrows: self.player.narrows })?;
        let (mut changes, all) = (self.shown.limit_changes(&before), self.shown.joints.len());
        let (count, verb) = (changes.len(), if self.player.narrows { "Changed" } else { "Widened" });
        if count > MOST_LISTED {
            changes.splice(MOST_LISTED.., [format!("and {} more", count - MOST_LISTED)]);
        }
        self.notice.say(match count {
            0 => "No limit needed changing.".into(),
            _ => format!("{verb} {count} of {all} joints.   {}", changes.join("  •  ")),
        });
        Ok(())
    }
}
