//! The bar over the scene: the tool, and what is shown.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Key, Modifiers, PopupCloseBehavior, Pos2, RichText, ScrollArea, Ui};

use super::drag::Drag;
use crate::app::editor::{Editor, palette};
use crate::app::widgets::pressed;
use crate::rig::edit::Set;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    ModelHeight,
    ModelScale,
}

const TOOLS: [(Tool, Key, &str, &str); 5] = [
    (Tool::Move, Key::Num1, "Move", "Move colliders and joints' frames (1)"),
    (Tool::Rotate, Key::Num2, "Rotate", "Rotate colliders and joints' frames (2)"),
    (Tool::Scale, Key::Num3, "Scale", "Scale colliders along their own axes (3)"),
    (Tool::ModelHeight, Key::Num5, "Lift model", "Drag the model's height, to drop it from there (5)"),
    (Tool::ModelScale, Key::Num6, "Size model", "Drag the model's scale, to try it larger or smaller (6)"),
];

/// Which of a joint's frames a gizmo acts on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Parent,
    Child,
    Both,
}

pub(in crate::app::editor) struct Shows {
    pub(in crate::app::editor) model: bool,
    pub(super) skeleton: bool,
    pub(super) limits: bool,
    pub(in crate::app::editor) sets: [bool; 3],
}

pub(in crate::app::editor) struct Workbench {
    pub(super) tool: Tool,
    pub(super) in_world_axes: bool,
    /// For moving, and for rotating.
    sides: [Side; 2],
    pub(in crate::app::editor) shows: Shows,
    pub(super) drag: Option<Drag>,
    pub(super) box_start: Option<Pos2>,
}

impl Default for Workbench {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            in_world_axes: false,
            // An anchor that is moved on one side only pulls the joint apart, and a cone is aimed by its parent frame.
            sides: [Side::Both, Side::Parent],
            shows: Shows { model: true, skeleton: true, limits: true, sets: [true; 3] },
            drag: None,
            box_start: None,
        }
    }
}

impl Workbench {
    pub(in crate::app::editor) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(in crate::app::editor) fn let_go(&mut self) {
        self.drag = None;
    }

    pub(super) fn side(&self) -> Side {
        self.sides[usize::from(self.tool == Tool::Rotate)]
    }

    pub(in crate::app::editor) fn shortcuts(&mut self, ui: &Ui) {
        self.in_world_axes ^= pressed(ui, Modifiers::NONE, Key::Num4);
        self.tool =
            TOOLS.iter().find(|tool| pressed(ui, Modifiers::NONE, tool.1)).map_or(self.tool, |tool| tool.0);
    }
}

impl Editor {
    /// A shield or a cape can hide what is being tuned.
    fn mesh_menu(&mut self, ui: &mut Ui) {
        for mesh in &std::sync::Arc::clone(&self.document.character).meshes {
            if ui.checkbox(&mut self.document.shows_mesh(&mesh.name), &mesh.name).changed() {
                self.document.toggle_mesh(&mesh.name);
                self.trial.restart();
            }
        }
    }

    pub(in crate::app::editor) fn scene_bar(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let bench = &mut self.workbench;
            for (tool, _, name, tip) in TOOLS {
                if tool == Tool::ModelHeight {
                    let axes = ui.button(if bench.in_world_axes { "World axes" } else { "Local axes" });
                    bench.in_world_axes ^=
                        axes.on_hover_text("Switch between local and world axes (4)").clicked();
                    ui.separator();
                }
                ui.selectable_value(&mut bench.tool, tool, name).on_hover_text(tip);
            }
            ui.separator();
            self.navigator.settings(ui);
        });
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut self.workbench.shows.model, "Model");
            if self.document.character.meshes.len() > 1 {
                let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                MenuButton::new("Meshes")
                    .config(config)
                    .ui(ui, |ui| ScrollArea::vertical().show(ui, |ui| self.mesh_menu(ui)));
            }
            let bench = &mut self.workbench;
            ui.checkbox(&mut bench.shows.skeleton, "Skeleton");
            ui.checkbox(&mut bench.shows.limits, "Limits").accessible_name("Show limits");
            for (set, name) in Set::ALL.into_iter().zip(["Ragdoll", "Hit", "Cloth"]) {
                ui.checkbox(
                    &mut bench.shows.sets[set as usize],
                    RichText::new(name).color(palette::of_set(set)),
                )
                .accessible_name(format!("Show {} colliders", set.name()));
            }
            if !self.selection.joints().is_empty() && matches!(bench.tool, Tool::Move | Tool::Rotate) {
                ui.separator();
                let side = &mut bench.sides[usize::from(bench.tool == Tool::Rotate)];
                for (value, name) in
                    [(Side::Parent, "Parent frame"), (Side::Child, "Child frame"), (Side::Both, "Both")]
                {
                    ui.selectable_value(side, value, name)
                        .on_hover_text("The joint's frame that the gizmo acts on");
                }
            }
        });
    }
}
