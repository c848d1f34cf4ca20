//! The steps that a drag is rounded to.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{DragValue, Grid, PopupCloseBehavior, Ui};

#[derive(Clone, Copy)]
pub(super) struct Snapping {
    pub(super) is_on: bool,
    pub(super) metres: f32,
    pub(super) degrees: f32,
    pub(super) factor: f32,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { is_on: false, metres: 0.01, degrees: 5.0, factor: 0.1 }
    }
}

impl Snapping {
    pub(super) fn settings(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.is_on, "Snap")
            .on_hover_text("Drags go in steps. Holding Ctrl does the opposite.");
        let steps = [
            ("Length step", " m", &mut self.metres),
            ("Angle step", "°", &mut self.degrees),
            ("Scale step", "×", &mut self.factor),
        ];
        let rows = |ui: &mut Ui| {
            for (name, unit, step) in steps {
                let (label, speed) = (ui.label(name), 0.02 * *step);
                ui.add(DragValue::new(step).range(1e-4..=90.0).speed(speed).suffix(unit))
                    .labelled_by(label.id);
                ui.end_row();
            }
        };
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Steps").config(config).ui(ui, |ui| Grid::new("steps").show(ui, rows));
    }
}
