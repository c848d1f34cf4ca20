//! The viewport: overlays, picking and handles.

mod bar;
mod drag;
mod gizmos;
mod handle;
mod limits;
mod overlay;
mod pairs;
mod polyline;
mod silhouette;
mod snapping;
mod tool;
mod views;

use egui::{Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui};

pub(super) use self::bar::ViewportState;
use self::overlay::Overlay;
use super::Editor;
use crate::app::viewport::Viewport;
use crate::error::Result;
use crate::rig::edit::{Kind, Part};

/// The picture is darkened, so that what is drawn over it stands out.
const DIMMED: Color32 = Color32::from_gray(185);
/// Points from a part's middle within which a click is meant for what is there, and not for its gizmo.
const MIDDLE: f32 = 9.0;

pub(super) fn paint_box(painter: &Painter, rect: Rect) {
    painter.rect(
        rect,
        0.0,
        Color32::from_white_alpha(12),
        Stroke::new(1.0, Color32::WHITE),
        StrokeKind::Inside,
    );
}

impl Editor {
    pub(super) fn viewport(&mut self, ui: &mut Ui) -> Result<()> {
        let scene = self
            .canvas
            .show(ui, if self.simulation.is_crowd() == Some(true) { Color32::WHITE } else { DIMMED });
        let lens = Viewport::new(&self.navigator.camera, scene.rect);
        let (poked, is_gripping) = match self.simulation.live() {
            Some(live) => (live.handle(ui, &scene, &lens, false), live.is_dragging()),
            None => (Ok(false), false),
        };
        self.simulation.is_paused &= !matches!(poked, Ok(true));
        let left_turns = self.simulation.is_on() && !is_gripping || ui.input(|input| input.modifiers.alt);
        self.navigator.steer(ui, &scene, left_turns);

        let painter = ui.painter_at(scene.rect);
        if self.simulation.is_on() && self.simulation.live().is_none() {
            let at = scene.rect.center_top() + egui::vec2(0.0, 20.0);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                "Preparing the solver…",
                FontId::proportional(16.0),
                Color32::BLACK,
            );
        }
        if self.simulation.is_crowd() != Some(true) {
            self.work(ui, &scene, &painter, left_turns);
            scene.context_menu(|ui| self.context_menu(ui));
        }
        poked.map(drop)
    }

    fn work(&mut self, ui: &Ui, scene: &Response, painter: &Painter, left_turns: bool) {
        if !left_turns {
            self.drag_handle(ui, scene);
            self.run_pending();
        }
        let lens = self.model_lens(scene);
        match self.simulation.is_on() {
            true => self.diagnostics.clear_faults(),
            false => {
                self.diagnostics.check_pose(&self.shown, &self.preview.bodies, self.player.clip.is_some())
            }
        }
        let overlays = self.overlays(&lens);
        let hot = self.hot_handle(scene, &lens);
        let pointer = scene.hover_pos().filter(|_| hot.is_none() && !scene.dragged());
        let under = pointer.map_or(Vec::new(), |pointer| overlay::under(&overlays, pointer));
        self.paint_overlays(painter, &lens, &overlays, under.first().copied());
        self.paint_handles(ui, painter, &lens, hot.as_deref());
        if self.viewport.shows.pairs {
            self.pairs(ui, painter, &lens);
        }
        let is_in_middle = |pointer: Pos2| {
            overlays.iter().any(|it| self.selection.contains(it.part) && it.centre.distance(pointer) < MIDDLE)
        };
        if let Some(pointer) = scene.interact_pointer_pos()
            && (scene.secondary_clicked() || scene.clicked() && (hot.is_none() || is_in_middle(pointer)))
        {
            self.pick(
                &overlay::under(&overlays, pointer),
                scene.secondary_clicked(),
                ui.input(|input| !input.modifiers.is_none()),
            );
        }
        if !left_turns && !self.simulation.is_on() && !self.viewport.is_dragging() {
            self.box_select(ui, scene, painter, &overlays);
        }
    }

    fn model_lens(&self, scene: &Response) -> Viewport {
        Viewport::new(&self.preview.in_model_space(self.navigator.camera), scene.rect)
    }

    /// Repeated clicks in one place cycle through the parts under the pointer.
    fn pick(&mut self, under: &[Part], is_for_menu: bool, adds: bool) {
        let selected = under.iter().position(|&part| self.selection.parts() == [part]);
        match (under.first(), selected) {
            _ if is_for_menu && (under.is_empty() || under.iter().any(|&it| self.selection.contains(it))) => {
            }
            (Some(&first), _) if adds => self.selection.toggle(first),
            (None, _) if adds => {}
            (_, Some(selected)) => self.select([under[(selected + 1) % under.len()]]),
            (first, None) => self.select(first.copied()),
        }
    }

    /// Selects parts of the kind that is already selected, or else colliders.
    fn box_select(&mut self, ui: &Ui, scene: &Response, painter: &Painter, overlays: &[Overlay]) {
        if scene.drag_started_by(PointerButton::Primary) {
            self.viewport.box_start = ui.input(|input| input.pointer.press_origin());
        }
        let corners: Option<(Pos2, Pos2)> = self.viewport.box_start.zip(scene.interact_pointer_pos());
        self.viewport.box_start.take_if(|_| !scene.dragged());
        let Some(rect) = corners.map(|(start, end)| Rect::from_two_pos(start, end)) else { return };
        paint_box(painter, rect);
        if scene.drag_stopped() {
            let kind = self.selection.last().map_or(Kind::Collider, Part::kind);
            let inside =
                overlays.iter().filter(|overlay| rect.contains(overlay.centre)).map(|overlay| match overlay
                    .part
                {
                    Part::Collider(at) if kind == Kind::Body => Part::Body(at.body),
                    part => part,
                });
            let kept = if ui.input(|input| input.modifiers.is_none()) { &[] } else { self.selection.parts() };
            self.select(
                kept.iter().copied().chain(inside.filter(|part| part.kind() == kind)).collect::<Vec<Part>>(),
            );
        }
    }
}
