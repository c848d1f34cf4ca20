//! `throng edit`. The panels read the rig and queue [`Command`]s, which run between panels.

mod clipboard;
mod clips;
mod commands;
mod dialogs;
mod document;
mod files;
mod fitting;
mod graph;
mod inspector;
mod menus;
mod outline;
mod palette;
mod presets;
mod preview;
mod problems;
mod purpose;
mod reaction_trial;
mod recovery;
mod simulation;
#[cfg(test)]
mod tests;
mod tree;
mod viewport;

use std::path::PathBuf;

use egui::{CentralPanel, Frame, Panel, Ui};
use glam::Affine3A;

use self::clips::Player;
use self::commands::Command;
use self::dialogs::Dialog;
pub(crate) use self::document::Document;
use self::fitting::Fitting;
use self::inspector::Tab;
use self::preview::Preview;
use self::problems::Diagnostics;
use self::purpose::Next;
use self::recovery::Recovery;
pub(crate) use self::recovery::state_folder;
use self::simulation::Simulation;
use self::tree::Tree;
use self::viewport::ViewportState;
use super::App;
use super::canvas::Canvas;
use super::file_dialog::{Picker, system_picker};
use super::navigator::Navigator;
use super::widgets::{Notice, dropped_file};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, PosedCharacter, Show, Style};
use crate::rig::Rig;
use crate::rig::edit::{Context, Edit, History, Part, Selection};

const HINT: &str = "Right drag turns, middle drag pans, the wheel zooms. Left drag selects a box. \
                    Right click for the menus. Shift makes a handle's steps fine, and Ctrl reverses Snap.";
const SIMULATION_HINT: &str = "Drag a body to pull it. F fires a sphere at the pointer. Escape stops.";

const FIRST_HULL_ERROR: f32 = 0.005;

/// Everything that the rendered picture depends on. It is redrawn when this changes.
#[derive(PartialEq)]
struct FrameKey {
    camera: Camera,
    style: Style,
    /// The address of the character that is drawn.
    model: usize,
    bones: Vec<Affine3A>,
    highlight: Option<usize>,
    /// The simulation's number, and its step.
    simulation: Option<(u64, u32)>,
}

pub(crate) struct Editor {
    gpu: Gpu,
    document: Document,
    recovery: Recovery,
    preset: Option<usize>,
    /// The rig with that preset applied. The selection indexes into it.
    shown: Rig,
    selection: Selection,
    clipboard: clipboard::Exchange,
    /// In metres: how far a new hull may be from the skin or the shape that it is made of.
    hull_error: f32,
    pending: Vec<Command>,
    preview: Preview,
    player: Player,
    simulation: Simulation,
    diagnostics: Diagnostics,
    tree: Tree,
    tab: Tab,
    viewport: ViewportState,
    fitting: Fitting,
    dialog: Option<Dialog>,
    picker: Picker,
    canvas: Canvas<FrameKey>,
    navigator: Navigator,
    notice: Notice,
    is_closed: bool,
}

impl Editor {
    /// Unsaved work is kept under `state_folder`, in case of a crash.
    pub(crate) fn new(gpu: &Gpu, document: Document, state_folder: PathBuf) -> Self {
        let mut editor = Self {
            gpu: gpu.clone(),
            recovery: Recovery::new(state_folder),
            preset: None,
            shown: Rig::default(),
            selection: Selection::default(),
            clipboard: clipboard::Exchange::default(),
            hull_error: FIRST_HULL_ERROR,
            pending: Vec::new(),
            preview: Preview::default(),
            player: Player::default(),
            simulation: Simulation::default(),
            diagnostics: Diagnostics::default(),
            tree: Tree::default(),
            tab: Tab::Selection,
            viewport: ViewportState::default(),
            fitting: Fitting::default(),
            dialog: None,
            picker: Box::new(system_picker),
            canvas: Canvas::new(gpu),
            navigator: Navigator::default(),
            notice: Notice::default(),
            is_closed: false,
            document,
        };
        editor.begin();
        editor
    }

    fn rig(&self) -> &Rig {
        self.document.history.rig()
    }

    /// Applies an edit by one of the methods of [`History`].
    fn edit(&mut self, edit: &Edit, how: fn(&mut History, &Edit, Context<'_>) -> Result<()>) -> Result<()> {
        let document = &mut self.document;
        // Clips must pose every body, even one whose bone is missing.
        let character =
            if matches!(edit, Edit::FitLimits { .. }) { &document.model } else { &document.character };
        how(
            &mut document.history,
            edit,
            Context { character, preset: self.preset, hull_error: self.hull_error },
        )?;
        self.refresh();
        Ok(())
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        self.edit(edit, History::apply)
    }

    /// Updates everything that holds indices into the rig.
    fn refresh(&mut self) {
        self.preset = self.preset.filter(|&preset| preset < self.rig().presets.len());
        let shown = self.rig().in_preset(self.preset);
        self.selection = self.selection.remapped(&self.shown, &shown);
        self.shown = shown;
        self.document.add_placeholder_bones();
        self.drop_stale_world();
        self.preview.pose(&self.shown, &self.document.model, &self.player);
    }

    /// The bone that a part is on.
    fn bone_of(&self, part: Part) -> usize {
        match (part, part.body(&self.shown)) {
            (Part::Bone(bone), _) => bone,
            (_, body) => self.preview.bone_of_body[body.unwrap_or(0)],
        }
    }

    /// The body that a part belongs to, or that is on a bone.
    fn body_of(&self, part: Part) -> Option<usize> {
        self.preview.bone_of_body.iter().position(|&bone| bone == self.bone_of(part))
    }

    fn selected_bones(&self) -> Vec<usize> {
        distinct(self.selection.parts().iter().map(|&part| self.bone_of(part)))
    }

    fn selected_bodies(&self) -> Vec<usize> {
        distinct(self.selection.parts().iter().filter_map(|&part| self.body_of(part)))
    }

    /// Whether a part is edited in the Default while another preset is shown.
    fn is_outside_preset(&self, part: Part) -> bool {
        self.preset
            .is_some_and(|preset| part.body(&self.shown).is_some() && !self.rig().presets[preset].has(part))
    }

    fn select(&mut self, parts: impl IntoIterator<Item = Part>) {
        self.selection = parts.into_iter().collect();
        self.tree.reveals = true;
        self.notice.say("");
        self.tab = if self.simulation.is_on() { self.tab } else { Tab::Selection };
    }

    /// Lays out a panel, and then runs the commands that it queued.
    fn panel(&mut self, ui: &mut Ui, panel: Panel, contents: fn(&mut Self, &mut Ui)) {
        panel.show(ui, |ui| contents(self, ui));
        self.run_pending();
    }

    fn status(&mut self, ui: &mut Ui) {
        self.notice.show(ui, if self.simulation.is_on() { SIMULATION_HINT } else { HINT });
    }
}

fn distinct(items: impl Iterator<Item = usize>) -> Vec<usize> {
    items.fold(Vec::new(), |mut seen, item| {
        seen.extend((!seen.contains(&item)).then_some(item));
        seen
    })
}

impl App for Editor {
    fn ui(&mut self, ui: &mut Ui) -> Result<()> {
        if self.dialog.is_none() {
            self.pending.extend(dropped_file(ui).map(Command::OpenFile));
            self.shortcuts(ui);
            self.receive_paste(ui);
            self.run_pending();
        }
        self.player.advance(ui, &self.document.model);
        self.preview.pose(&self.shown, &self.document.model, &self.player);
        let outcome = self.step_simulation(ui);
        self.notice.survive(outcome)?;

        self.panel(ui, Panel::top("toolbar"), Self::toolbar);
        if !self.document.warnings.is_empty() {
            self.panel(ui, Panel::top("warnings"), Self::warnings);
        }
        self.panel(ui, Panel::bottom("status"), Self::status);
        // Before the tree, so that a number that is being typed goes to the selection that it was meant for.
        self.panel(ui, Panel::right("inspector").default_size(340.0).min_size(280.0), Self::inspector);
        self.panel(ui, Panel::left("tree").default_size(310.0).min_size(200.0), |editor, ui| {
            editor.presets(ui);
            editor.run_pending();
            ui.separator();
            editor.tree(ui);
        });
        let below = Panel::bottom("below").resizable(true).default_size(190.0).min_size(110.0);
        self.panel(ui, below, |editor, ui| {
            ui.columns_const(|[left, right]| {
                left.vertical(|ui| editor.clips(ui));
                right.vertical(|ui| editor.problems(ui));
            });
        });
        if self.viewport.shows.graph {
            self.panel(
                ui,
                Panel::bottom("graph").resizable(true).default_size(170.0).min_size(80.0),
                Self::graph,
            );
        }
        self.panel(ui, Panel::top("tools"), Self::viewport_bar);
        let outcome = CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.viewport(ui)).inner;
        self.notice.survive(outcome)?;
        self.fitting_window(ui);
        self.dialogs(ui);
        self.run_pending();

        self.clipboard.send(ui);
        if !ui.input(|input| input.pointer.any_down()) {
            self.document.history.end_drag();
        }
        let kept = self.recovery.autosave(&self.document, self.dialog.is_some());
        self.notice.survive(kept)?;
        // Panels that were laid out before a command ran need another frame to show its result.
        if ui.input(|input| !input.events.is_empty()) {
            ui.request_repaint();
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<Option<&wgpu::TextureView>> {
        let (camera, character, bones) =
            (self.navigator.camera, &self.document.model, self.preview.in_scene());
        let show = if self.viewport.shows.model { Show::Skins } else { Show::Colliders };
        let highlight = self.fitting.highlight.map(|mesh| &self.document.character.meshes[mesh].name);
        let highlight = character.meshes.iter().position(|mesh| Some(&mesh.name) == highlight);
        let style = Style { show, ..Style::default() };
        let world = self.simulation.world();
        let simulation = world.map(|(number, world)| (number, world.steps()));
        let address = std::sync::Arc::as_ptr(character) as usize;
        let frame_key =
            FrameKey { camera, style, model: address, bones: bones.clone(), highlight, simulation };
        self.canvas.draw(frame_key, |renderer, view| match world {
            Some((_, world)) => renderer.draw(world, &camera, &style, view),
            None => {
                let model = PosedCharacter { character, bones: &bones, highlight, ground: true };
                renderer.draw_model(&model, &camera, &style, view)
            }
        })
    }

    fn title(&self) -> String {
        format!(
            "{}{} - throng edit",
            self.document.name(),
            if self.document.is_unsaved() { " *" } else { "" }
        )
    }

    fn ask_to_close(&mut self) {
        self.confirm_then(Next::Close);
    }

    fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn wants_paste(&mut self) -> bool {
        std::mem::take(&mut self.clipboard.wants_paste)
    }
}
