//! The scene: overlays on the picture, picking in it, and the handles.

mod bar;
mod drag;
mod gizmos;
mod handle;
mod limits;
mod overlay;
mod solids;

use egui::{Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui};
use glam::Vec3;

pub(super) use self::bar::Workbench;
use self::overlay::Figure;
use super::Editor;
use crate::app::viewport::Viewport;
use crate::error::Result;
use crate::render::Camera;
use crate::rig::edit::{Kind, Part};

/// From the model to the eye, for one that faces +Z.
const USUAL_VIEW: Vec3 = Vec3::new(0.45, 0.25, 1.0);
/// One that is longer than it is tall or wide is seen more from the side.
const SIDE_VIEW: Vec3 = Vec3::new(1.0, 0.4, 0.55);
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
    pub(super) fn scene(&mut self, ui: &mut Ui) -> Result<()> {
        let scene =
            self.canvas.show(ui, if self.trial.is_crowd() == Some(true) { Color32::WHITE } else { DIMMED });
        let lens = Viewport::new(&self.navigator.camera, scene.rect);
        let (poked, is_gripping) = match self.trial.live() {
            Some(live) => (live.handle(ui, &scene, &lens, false).map(drop), live.is_dragging()),
            None => (Ok(()), false),
        };
        let left_turns = self.trial.is_on() && !is_gripping || ui.input(|input| input.modifiers.alt);
        self.navigator.steer(ui, &scene, left_turns);

        let painter = ui.painter_at(scene.rect);
        if self.trial.is_on() && self.trial.live().is_none() {
            let at = scene.rect.center_top() + egui::vec2(0.0, 20.0);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                "Preparing the solver…",
                FontId::proportional(16.0),
                Color32::BLACK,
            );
        }
        if self.trial.is_crowd() != Some(true) {
            self.work(ui, &scene, &painter, left_turns);
            scene.context_menu(|ui| self.context_menu(ui));
        }
        poked
    }

    fn work(&mut self, ui: &Ui, scene: &Response, painter: &Painter, left_turns: bool) {
        if !left_turns {
            self.drag_handle(ui, scene);
            self.run_asked();
        }
        let lens = self.model_lens(scene);
        match self.trial.is_on() {
            true => self.findings.clear_faults(),
            false => self.findings.look_at_pose(&self.shown, &self.stance.bodies, self.player.clip.is_some()),
        }
        let figures = self.figures(&lens);
        let hot = self.hot_handle(scene, &lens);
        let pointer = scene.hover_pos().filter(|_| hot.is_none() && !scene.dragged());
        let under = pointer.map_or(Vec::new(), |pointer| overlay::under(&figures, pointer));
        self.paint_figures(painter, &lens, &figures, under.first().copied());
        self.paint_handles(ui, painter, &lens, hot.as_deref());
        let is_in_middle = |pointer: Pos2| {
            figures.iter().any(|it| self.selection.contains(it.part) && it.centre.distance(pointer) < MIDDLE)
        };
        if let Some(pointer) = scene.interact_pointer_pos()
            && (scene.secondary_clicked() || scene.clicked() && (hot.is_none() || is_in_middle(pointer)))
        {
            self.pick(
                &overlay::under(&figures, pointer),
                scene.secondary_clicked(),
                ui.input(|input| !input.modifiers.is_none()),
            );
        }
        if !left_turns && !self.trial.is_on() && !self.workbench.is_dragging() {
            self.box_select(ui, scene, painter, &figures);
        }
    }

    fn model_lens(&self, scene: &Response) -> Viewport {
        Viewport::new(&self.stance.in_model_space(self.navigator.camera), scene.rect)
    }

    /// Clicking again in one place goes on to what is behind.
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

    /// It takes things of the kind that is selected, or else colliders.
    fn box_select(&mut self, ui: &Ui, scene: &Response, painter: &Painter, figures: &[Figure]) {
        if scene.drag_started_by(PointerButton::Primary) {
            self.workbench.box_start = ui.input(|input| input.pointer.press_origin());
        }
        let corners: Option<(Pos2, Pos2)> = self.workbench.box_start.zip(scene.interact_pointer_pos());
        self.workbench.box_start.take_if(|_| !scene.dragged());
        let Some(rect) = corners.map(|(start, end)| Rect::from_two_pos(start, end)) else { return };
        paint_box(painter, rect);
        if scene.drag_stopped() {
            let kind = self.selection.last().map_or(Kind::Collider, Part::kind);
            let inside = figures.iter().filter(|figure| rect.contains(figure.centre)).map(|figure| {
                match figure.part {
                    Part::Collider(at) if kind == Kind::Body => Part::Body(at.body),
                    part => part,
                }
            });
            let kept = if ui.input(|input| input.modifiers.is_none()) { &[] } else { self.selection.parts() };
            self.select(
                kept.iter().copied().chain(inside.filter(|part| part.kind() == kind)).collect::<Vec<Part>>(),
            );
        }
    }

    /// The box in the scene round some bones and their bodies, as they are posed.
    fn bounds_of(&self, bones: impl Iterator<Item = usize>) -> Option<[Vec3; 2]> {
        let corners = bones.flat_map(|bone| match self.body_of(Part::Bone(bone)) {
            Some(body) => self.shown.bodies[body].bounds_at(self.stance.bodies[body]),
            None => [self.stance.bones[bone].translation.into(); 2],
        });
        let corners = corners.map(|corner| [self.stance.placement().transform_point3(corner); 2]);
        corners.reduce(|[low, high], [corner, _]| [low.min(corner), high.max(corner)])
    }

    pub(super) fn reset_camera(&mut self) {
        if let Some(camera) = self.crowd_camera() {
            return self.navigator.reset(camera);
        }
        let bounds = self.bounds_of(self.stance.bone_of_body.iter().copied());
        let [low, high] =
            bounds.or_else(|| self.bounds_of(0..self.stance.bones.len())).unwrap_or([Vec3::ZERO, Vec3::ONE]);
        let (centre, size) = (low.midpoint(high).as_dvec3(), high - low);
        let view = if size.max_position() == 2 { SIDE_VIEW } else { USUAL_VIEW };
        let facing = self.document.model.forward.map_or(1.0, |forward| forward.z.signum());
        self.navigator.camera =
            Camera::looking_at(centre + (view * Vec3::new(facing, 1.0, facing)).as_dvec3(), centre);
        self.navigator.frame(centre, 0.58 * size.max_element().max(0.05));
        self.navigator.reset(self.navigator.camera);
    }

    pub(super) fn frame_selection(&mut self) {
        if let Some([low, high]) = self.bounds_of(self.selected_bones().into_iter()) {
            let least = 0.3 * self.shown.size().max(0.1) * self.stance.scale;
            self.navigator.frame(low.midpoint(high).as_dvec3(), (0.7 * low.distance(high)).max(least));
        }
    }
}
