//! The bar that switches presets and changes their members.

use egui::{ComboBox, Ui};

use super::Editor;
use super::commands::Command;
use crate::app::widgets::name_field;
use crate::rig::DEFAULT_PRESET;
use crate::rig::edit::{Edit, Kind, Part};

impl Editor {
    pub(super) fn presets(&mut self, ui: &mut Ui) {
        let names: Vec<String> = self.rig().presets.iter().map(|preset| preset.name.clone()).collect();
        let name_of = |preset: Option<usize>| preset.map_or(DEFAULT_PRESET, |preset| &names[preset]);
        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            ui.strong("Preset");
            let menu =
                ComboBox::from_id_salt("preset").width(90.0).truncate().selected_text(name_of(self.preset));
            let choices = |ui: &mut Ui| {
                for preset in [None].into_iter().chain((0..names.len()).map(Some)) {
                    let row = ui.selectable_label(self.preset == preset, name_of(preset));
                    self.pending.extend(row.clicked().then_some(Command::ShowPreset(preset)));
                }
            };
            menu.show_ui(ui, choices).response.accessible_name("Shown preset");
            let add = ui.add_enabled(!self.shown.bodies.is_empty(), egui::Button::new("New"));
            if add
                .on_hover_text("Add a preset, with the selection in it")
                .accessible_name("New preset")
                .clicked()
            {
                let free = (1..).map(|number| format!("Preset {number}")).find(|name| !names.contains(name));
                self.pending.push(Command::Edit(Edit::AddPreset(free.unwrap_or_default())));
                self.pending.push(self.membership(names.len(), true));
                self.pending.push(Command::ShowPreset(Some(names.len())));
            }
            if let Some(preset) = self.preset
                && ui.button("Remove").accessible_name("Remove preset").clicked()
            {
                self.pending.extend([Command::ShowPreset(None), Command::Edit(Edit::RemovePreset(preset))]);
            }
        });
        if let Some(preset) = self.preset {
            self.preset_name(ui, preset, &names[preset]);
            self.members(ui, preset);
        }
    }

    /// A selected bone stands for all the parts on it.
    fn membership(&self, preset: usize, is_member: bool) -> Command {
        let expand = |&part: &Part| match (part, self.body_of(part)) {
            (Part::Bone(_), Some(body)) => Part::all_of(&self.shown, body),
            _ => vec![part],
        };
        let parts = self.selection.parts().iter().flat_map(expand).collect();
        Command::Edit(Edit::SetMembership { preset, parts, is_member })
    }

    fn preset_name(&mut self, ui: &mut Ui, preset: usize, name: &str) {
        let id = ui.scope_id().with(("preset name", preset));
        if let Some(typed) = name_field(ui, id, "Preset name", name) {
            // Rename first, in case the click that ended the typing removes the preset.
            self.pending.insert(0, Command::Edit(Edit::RenamePreset(preset, typed)));
        }
    }

    fn members(&mut self, ui: &mut Ui, preset: usize) {
        ui.horizontal_wrapped(|ui| {
            ui.label("Selection");
            ui.add_enabled_ui(!self.selected_bodies().is_empty(), |ui| {
                for (label, name, is_member) in
                    [("Add", "Add to preset", true), ("Take out", "Take out of preset", false)]
                {
                    let is_clicked = ui.button(label).accessible_name(name).clicked();
                    self.pending.extend(is_clicked.then(|| self.membership(preset, is_member)));
                }
            });
        });
        ui.horizontal_wrapped(|ui| {
            ui.label("Select its");
            for (label, kind) in
                [("bodies", Kind::Body), ("joints", Kind::Joint), ("control joints", Kind::Control)]
            {
                if ui.button(label).clicked() {
                    let parts = (0..self.shown.bodies.len()).flat_map(|body| Part::all_of(&self.shown, body));
                    let members = parts.filter(|&part| part.kind() == kind && !self.is_outside_preset(part));
                    self.select(members.collect::<Vec<Part>>());
                }
            }
        });
    }
}
