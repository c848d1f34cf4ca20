//! The toolbar above the viewport.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Key, Modifiers, PopupCloseBehavior, Pos2, RichText, ScrollArea, Ui};

use super::drag::Drag;
use super::snapping::Snapping;
use super::tool::{Side, Tool};
use crate::app::editor::{Editor, palette};
use crate::app::widgets::pressed;
use crate::rig::edit::Set;

const TOOLS: [(Tool, Key, &str, &str); 5] = [
    (Tool::Move, Key::Num1, "Move", "Move colliders and joints' frames (1)"),
    (Tool::Rotate, Key::Num2, "Rotate", "Rotate colliders and joints' frames (2)"),
    (Tool::Scale, Key::Num3, "Scale", "Scale colliders along their own axes (3)"),
    (Tool::ModelHeight, Key::Num5, "Lift model", "Drag the model's height, to drop it from there (5)"),
    (Tool::ModelScale, Key::Num6, "Size model", "Drag the model's scale, to try it larger or smaller (6)"),
];

pub(in crate::app::editor) struct Visibility {
    pub(in crate::app::editor) model: bool,
    pub(super) skeleton: bool,
    pub(super) limits: bool,
    pub(super) pairs: bool,
    pub(in crate::app::editor) graph: bool,
    pub(in crate::app::editor) sets: [bool; 3],
}

pub(in crate::app::editor) struct ViewportState {
    pub(super) tool: Tool,
    pub(super) in_world_axes: bool,
    pub(super) snapping: Snapping,
    /// Whether the camera goes along with a simulated ragdoll.
    pub(in crate::app::editor) follows: bool,
    /// For moving, and for rotating.
    sides: [Side; 2],
    pub(in crate::app::editor) shows: Visibility,
    pub(super) drag: Option<Drag>,
    pub(super) box_start: Option<Pos2>,
}

impl Default for ViewportState {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            in_world_axes: false,
            snapping: Snapping::default(),
            follows: true,
            // An anchor that is moved on one side only pulls the joint apart, and a cone is aimed by its parent frame.
            sides: [Side::Both, Side::Parent],
            shows: Visibility {
                model: true,
                skeleton: true,
                limits: true,
                pairs: false,
                graph: false,
                sets: [true; 3],
            },
            drag: None,
            box_start: None,
        }
    }
}

impl ViewportState {
    pub(in crate::app::editor) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(in crate::app::editor) fn end_drag(&mut self) {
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
    /// Lets the user hide a mesh, such as a shield or a cape, that covers what is being tuned.
    fn mesh_menu(&mut self, ui: &mut Ui) {
        for mesh in &std::sync::Arc::clone(&self.document.character).meshes {
            if ui.checkbox(&mut self.document.shows_mesh(&mesh.name), &mesh.name).changed() {
                self.document.toggle_mesh(&mesh.name);
                self.simulation.restart();
            }
        }
    }

    pub(in crate::app::editor) fn viewport_bar(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let state = &mut self.viewport;
            for (tool, _, name, tip) in TOOLS {
                if tool == Tool::ModelHeight {
                    let axes = ui.button(if state.in_world_axes { "World axes" } else { "Local axes" });
                    state.in_world_axes ^=
                        axes.on_hover_text("Switch between local and world axes (4)").clicked();
                    state.snapping.settings(ui);
                    ui.separator();
                }
                ui.selectable_value(&mut state.tool, tool, name).on_hover_text(tip);
            }
        });
        ui.horizontal_wrapped(|ui| {
            self.view_buttons(ui);
            ui.separator();
            self.navigator.settings(ui);
            let state = &mut self.viewport;
            if !self.selection.joints().is_empty() && matches!(state.tool, Tool::Move | Tool::Rotate) {
                ui.separator();
                let side = &mut state.sides[usize::from(state.tool == Tool::Rotate)];
                for (value, name) in
                    [(Side::Parent, "Parent frame"), (Side::Child, "Child frame"), (Side::Both, "Both")]
                {
                    ui.selectable_value(side, value, name)
                        .on_hover_text("The joint's frame that the gizmo acts on");
                }
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut self.viewport.shows.model, "Model");
            if self.document.character.meshes.len() > 1 {
                let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                MenuButton::new("Meshes")
                    .config(config)
                    .ui(ui, |ui| ScrollArea::vertical().show(ui, |ui| self.mesh_menu(ui)));
            }
            let state = &mut self.viewport;
            ui.checkbox(&mut state.shows.skeleton, "Skeleton");
            ui.checkbox(&mut state.shows.limits, "Limits").accessible_name("Show limits");
            let tip = "Shows what the selected body collides with, or else all excluded pairs. Click a dot to switch it.";
            ui.checkbox(&mut state.shows.pairs, "Pairs").on_hover_text(tip);
            ui.checkbox(&mut state.shows.graph, "Graph").on_hover_text("The bodies and joints. Drag one body onto another to join them.");
            for (set, name) in Set::ALL.into_iter().zip(["Ragdoll", "Hit", "Cloth"]) {
                ui.checkbox(
                    &mut state.shows.sets[set as usize],
                    RichText::new(name).color(palette::of_set(set)),
                )
                .accessible_name(format!("Show {} colliders", set.name()));
            }
        });
    }
}
