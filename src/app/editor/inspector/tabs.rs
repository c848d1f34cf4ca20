//! The Ragdoll and Simulation tabs.

use egui::{Checkbox, Grid, Ui};

use super::fields::{NAME_WIDTH, number};
use crate::app::editor::Editor;
use crate::app::editor::commands::Command;
use crate::app::editor::fitting::Scope;
use crate::app::editor::preview::Preview;
use crate::app::editor::reaction_trial::describe;
use crate::app::widgets::short_name;
use crate::rig::edit::{Edit, NumberFormat};
use crate::sim::Reaction;

const FACTOR: NumberFormat = NumberFormat::new("×", [0.0, 1e3], 0.01);

fn grid(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    Grid::new(name).num_columns(2).min_col_width(NAME_WIDTH).show(ui, rows);
}

/// Returns `None` if the value is unchanged, and otherwise whether it is being dragged.
fn number_row(ui: &mut Ui, name: &str, tip: &str, format: NumberFormat, value: &mut f32) -> Option<bool> {
    ui.label(name).on_hover_text(tip);
    let field = |ui: &mut Ui| (number(ui, *value, format, false), ui.weak(format.symbol)).0;
    let (new, response) = ui.horizontal(field).inner;
    let response = response.accessible_name(name).on_hover_text(tip);
    ui.end_row();
    *value = new?;
    Some(response.dragged())
}

fn flag_row(ui: &mut Ui, name: &str, tip: &str, is_enabled: bool, flag: &mut bool) {
    ui.label(name).on_hover_text(tip);
    ui.add_enabled(is_enabled, Checkbox::without_text(flag)).accessible_name(name).on_hover_text(tip);
    ui.end_row();
}

impl Editor {
    pub(super) fn inspect_ragdoll(&mut self, ui: &mut Ui) {
        let character = self.document.character_path().map_or("none".to_owned(), short_name);
        let counts =
            [("Number of bodies", self.shown.bodies.len()), ("Number of joints", self.shown.joints.len())];
        grid(ui, "ragdoll", |ui| {
            ui.label("Character");
            ui.label(character);
            ui.end_row();
            for (name, count) in counts.into_iter().chain([("Excluded pairs", self.shown.exclusions.len())]) {
                ui.label(name);
                ui.label(count.to_string());
                ui.end_row();
            }
            let (mut mass, format) = (self.shown.mass(), NumberFormat::new("kg", [1e-3, 1e9], 0.01));
            let tip = "The sum of the bodies' masses. Changing it rescales them all.";
            if mass > 0.0
                && let Some(is_dragged) = number_row(ui, "Total mass", tip, format, &mut mass)
            {
                self.pending
                    .push(if is_dragged { Command::Drag } else { Command::Edit }(Edit::TotalMass(mass)));
            }
        });
        ui.horizontal_wrapped(|ui| {
            self.button(ui, "Rebuild…", "Fit the whole ragdoll afresh", Command::Fit(Scope::Everything));
            if !self.shown.bodies.is_empty() {
                let tip = "Evens the masses out, raises inertia, damping and friction where they are too low, \
                           and excludes pairs that touch at rest";
                self.button(ui, "Condition", tip, Command::Edit(Edit::Condition));
            }
            let tip = "Put the rig on another character, by its bones' names";
            self.button(ui, "Other character…", tip, Command::ChooseCharacter);
        });
        ui.separator();
        ui.weak("How the model is shown and simulated here:");
        grid(ui, "stance", |ui| {
            let (preview, scales) = (&mut self.preview, [*Preview::SCALES.start(), *Preview::SCALES.end()]);
            number_row(
                ui,
                "Model height",
                "Over the ground (5).",
                NumberFormat::new("m", [-100.0, 100.0], 0.01),
                &mut preview.height,
            );
            number_row(
                ui,
                "Model scale",
                "A crowd's `scale` (6).",
                NumberFormat::new("×", scales, 0.005),
                &mut preview.scale,
            );
        });
    }

    pub(super) fn inspect_simulation(&mut self, ui: &mut Ui) {
        let seconds = self.simulation.live().map(|live| live.seconds());
        ui.horizontal(|ui| {
            ui.add_enabled_ui(seconds.is_some(), |ui| {
                ui.toggle_value(&mut self.simulation.is_paused, "Freeze");
                if ui.button("Start again").clicked() {
                    self.simulation.restart();
                }
            });
            let idle = if self.simulation.is_on() { "Preparing…" } else { "Not running" };
            ui.label(seconds.map_or(idle.to_owned(), |seconds| format!("{seconds:.2} s")));
        });
        let settings = &mut self.simulation.settings;
        grid(ui, "simulation", |ui| {
            let tip = "The joints' motors pull toward the clip: the mode `powered`.";
            flag_row(ui, "Physics animation", tip, true, &mut settings.is_animated);
            let tip =
                "The root follows the clip, so that the character stays up. Motors alone cannot balance it.";
            flag_row(ui, "Hold the root", tip, settings.is_animated, &mut settings.holds_root);
            flag_row(
                ui,
                "Easy",
                "Powered joints ignore their angular limits.",
                settings.is_animated,
                &mut settings.is_easy,
            );
            number_row(ui, "Strength", "Multiplies the motors.", FACTOR, &mut settings.strength);
            let format = NumberFormat::new("×", [-100.0, 100.0], 0.01);
            number_row(ui, "Gravity factor", "Multiplies gravity.", format, &mut settings.gravity_factor);
            flag_row(
                ui,
                "Self-collision",
                "Whether its bodies collide with each other.",
                true,
                &mut settings.self_collision,
            );
            let tip = "Multiplies the joints' friction and springs.";
            number_row(ui, "Stiffness factor", tip, FACTOR, &mut settings.stiffness_factor);
            let tip = "How strongly the bodies are made to move as one.";
            number_row(ui, "Rigidity", tip, NumberFormat::new("", [0.0, 1.0], 0.005), &mut settings.rigidity);
            let format = NumberFormat::new("×", [1e-3, 1e3], 0.01);
            number_row(ui, "Weight scale", "Multiplies the masses.", format, &mut settings.weight_scale);
            let (mut crowd, format) = (settings.crowd as f32, NumberFormat::new("", [1.0, 1e5], 1.0).whole());
            number_row(ui, "Crowd", "How many \"Try as a crowd\" drops.", format, &mut crowd);
            settings.crowd = crowd as u32;
        });
        ui.weak("These are not saved with the rig; a scene's [[crowd]] sets them for a run.");
        settings.joints_off.retain(|[parent, child]| {
            let mut is_off = true;
            ui.checkbox(&mut is_off, format!("The joint of {child} to {parent} is off"));
            is_off
        });
        ui.separator();
        ui.label("Try a reaction");
        ui.horizontal_wrapped(|ui| {
            for reaction in Reaction::ALL {
                let [label, tip] = describe(reaction);
                if ui.button(label).on_hover_text(tip).clicked() {
                    self.try_reaction(reaction);
                }
            }
        });
    }
}
