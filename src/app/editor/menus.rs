//! The toolbar, the menus and the keys.

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{Button, Key, KeyboardShortcut, Modifiers, PopupCloseBehavior, Response, RichText, Ui};

use super::Editor;
use super::commands::Command;
use super::fitting::{Scope, hull_error_field};
use crate::app::theme;
use crate::app::widgets::{escaped, pressed};
use crate::rig::ControlTarget;
use crate::rig::edit::{KIND_NAMES, KINDS, Kind, Set};

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

fn keys() -> [(Modifiers, Key, Command); 17] {
    [
        (Modifiers::COMMAND, Key::O, Command::Open),
        (Modifiers::COMMAND, Key::S, Command::Save),
        (CTRL_SHIFT, Key::S, Command::SaveAs),
        (Modifiers::COMMAND, Key::Z, Command::Undo),
        (Modifiers::COMMAND, Key::Y, Command::Redo),
        (CTRL_SHIFT, Key::Z, Command::Redo),
        (Modifiers::COMMAND, Key::C, Command::Copy),
        (Modifiers::COMMAND, Key::V, Command::Paste),
        (Modifiers::COMMAND, Key::A, Command::SelectAll),
        (Modifiers::NONE, Key::Delete, Command::Delete),
        (Modifiers::NONE, Key::M, Command::Mirror),
        (Modifiers::NONE, Key::J, Command::Join),
        (Modifiers::NONE, Key::F5, Command::Simulate),
        (Modifiers::NONE, Key::F6, Command::TryAsCrowd),
        (Modifiers::NONE, Key::Space, Command::Playback),
        (Modifiers::NONE, Key::Home, Command::ResetCamera),
        (Modifiers::NONE, Key::F, Command::FrameSelection),
    ]
}

fn key_of(ui: &Ui, command: &Command) -> Option<String> {
    let is_it =
        |key: &(Modifiers, Key, Command)| std::mem::discriminant(&key.2) == std::mem::discriminant(command);
    keys()
        .into_iter()
        .find(is_it)
        .map(|(modifiers, key, _)| ui.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
}

impl Editor {
    pub(super) fn shortcuts(&mut self, ui: &Ui) {
        if escaped(ui) {
            self.escape();
        }
        // An edit in the middle of a drag would leave the drag with stale parts.
        if self.viewport.is_dragging() {
            return;
        }
        for (modifiers, key, command) in keys() {
            // During a simulation, F fires a sphere instead.
            if !(key == Key::F && self.simulation.is_on()) && pressed(ui, modifiers, key) {
                self.pending.push(command);
            }
        }
        self.viewport.shortcuts(ui);
        self.view_shortcuts(ui);
    }

    fn escape(&mut self) {
        if self.viewport.is_dragging() {
            self.viewport.end_drag();
            self.document.history.cancel_drag();
            self.refresh();
        } else if self.simulation.is_on() {
            self.stop_simulation();
        } else if self.fitting.scope.take().is_none() {
            self.select([]);
        }
    }

    /// A button that is greyed out, and says why, while its command cannot be run.
    fn command_button(&mut self, ui: &mut Ui, button: Button<'_>, command: Command) -> Response {
        let disabled_reason = self.disabled_reason(&command);
        let response = ui
            .add_enabled(disabled_reason.is_none(), button)
            .on_disabled_hover_text(disabled_reason.unwrap_or_default());
        self.pending.extend(response.clicked().then_some(command));
        response
    }

    /// A toolbar button whose tooltip shows its shortcut.
    pub(super) fn button(&mut self, ui: &mut Ui, label: &str, tip: &str, command: Command) {
        self.switch(ui, label, tip, false, command);
    }

    fn switch(&mut self, ui: &mut Ui, label: &str, tip: &str, is_on: bool, command: Command) {
        let tip = key_of(ui, &command).map_or(tip.to_owned(), |key| format!("{tip} ({key})"));
        self.command_button(ui, Button::new(label).selected(is_on), command).on_hover_text(tip);
    }

    fn item(&mut self, ui: &mut Ui, label: &str, command: Command) {
        let button = Button::new(label).shortcut_text(key_of(ui, &command).unwrap_or_default());
        if self.command_button(ui, button, command).accessible_name(label).clicked() {
            ui.close();
        }
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        let [undo, redo] = self.document.history.names().map(|name| name.unwrap_or_default().to_owned());
        ui.horizontal_wrapped(|ui| {
            self.button(ui, "Open", "Open a character or a rig", Command::Open);
            self.button(ui, "Save", "Save the .rdl and the .rlx", Command::Save);
            self.button(ui, "Save as", "Save under another name", Command::SaveAs);
            self.button(ui, "Delete ragdoll", "Delete every body and joint", Command::DeleteRagdoll);
            ui.separator();
            self.button(ui, "Undo", &format!("Undo: {undo}"), Command::Undo);
            self.button(ui, "Redo", &format!("Redo: {redo}"), Command::Redo);
            ui.separator();
            self.menus(ui);
            ui.menu_button("Edit", |ui| self.edit_menu(ui));
            ui.separator();
            let [alone, as_crowd] =
                [false, true].map(|is_crowd| self.simulation.is_crowd() == Some(is_crowd));
            let tip = "Simulate everything, the chain of one selected part, or only a multiple selection";
            self.switch(ui, "Simulate", tip, alone, Command::Simulate);
            self.switch(ui, "Try as a crowd", "Drop a few hundred of it", as_crowd, Command::TryAsCrowd);
            self.switch(
                ui,
                "Playback",
                "Play or pause the clip",
                self.player.is_playing(),
                Command::Playback,
            );
            self.button(ui, "Reset camera", "Show the whole character", Command::ResetCamera);
            ui.separator();
            ui.label(self.document.name());
            if self.document.is_unsaved() {
                ui.colored_label(theme::WARNING, "● unsaved");
            }
        });
    }

    pub(super) fn warnings(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(self.document.warnings.join("  •  ")).color(theme::WARNING));
            if ui.small_button("Dismiss").clicked() {
                self.document.warnings.clear();
            }
        });
    }

    fn menus(&mut self, ui: &mut Ui) {
        ui.menu_button("Bodies", |ui| self.body_menu(ui));
        ui.menu_button("Colliders", |ui| self.collider_menu(ui));
        ui.menu_button("Joints", |ui| self.joint_menu(ui));
    }

    pub(super) fn context_menu(&mut self, ui: &mut Ui) {
        self.menus(ui);
        ui.separator();
        self.edit_menu(ui);
    }

    fn body_menu(&mut self, ui: &mut Ui) {
        self.item(ui, "Create a body for this bone…", Command::Fit(Scope::Bone));
        self.item(ui, "Create bodies for it and its children…", Command::Fit(Scope::WithChildren));
        self.item(ui, "Add to the ragdoll, with all ancestors", Command::AddWithAncestors);
        ui.separator();
        self.item(ui, "Remove, with all descendants", Command::RemoveWithDescendants);
        self.item(ui, "Clear the children's bodies", Command::ClearChildren);
        ui.separator();
        self.item(ui, "Rebuild everything…", Command::Fit(Scope::Everything));
    }

    fn collider_menu(&mut self, ui: &mut Ui) {
        for set in Set::ALL {
            // A click in the field must leave the menu open.
            let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            SubMenuButton::new(format!("Add a {} collider", set.name())).config(config).ui(ui, |ui| {
                for (kind, name) in KINDS.into_iter().zip(KIND_NAMES) {
                    self.item(ui, name, Command::AddCollider(set, kind));
                }
                ui.horizontal(|ui| hull_error_field(ui, &mut self.hull_error));
            });
        }
        ui.separator();
        ui.weak(if self.selected_bodies().is_empty() { "For every body" } else { "For the selected bodies" });
        for from in Set::ALL {
            for to in Set::ALL.into_iter().filter(|&to| to != from) {
                self.item(
                    ui,
                    &format!("Copy {} to {}", from.name(), to.name()),
                    Command::CopyColliders(from, to),
                );
            }
        }
    }

    fn joint_menu(&mut self, ui: &mut Ui) {
        self.item(ui, "Join two bodies", Command::Join);
        self.item(ui, "Add a control joint to its bone", Command::AddControl(ControlTarget::Bone));
        self.item(ui, "Add a control joint to the world", Command::AddControl(ControlTarget::World));
        self.item(ui, "Fit limits to the ticked clips", Command::FitLimits);
    }

    fn edit_menu(&mut self, ui: &mut Ui) {
        let is_collider = self.selection.last().is_some_and(|part| part.kind() == Kind::Collider);
        self.item(ui, if is_collider { "Copy colliders" } else { "Copy properties" }, Command::Copy);
        self.item(ui, "Copy all its body's colliders", Command::CopyShapes);
        self.item(ui, "Paste", Command::Paste);
        self.item(ui, "Delete", Command::Delete);
        ui.separator();
        self.item(ui, "Mirror the selection", Command::Mirror);
        self.item(ui, "Mirror all, left to right", Command::MirrorSide(true));
        self.item(ui, "Mirror all, right to left", Command::MirrorSide(false));
        ui.separator();
        self.item(ui, "Select all below", Command::SelectAll);
        self.item(ui, "Frame the selection", Command::FrameSelection);
    }
}
