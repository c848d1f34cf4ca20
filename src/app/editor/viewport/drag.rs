//! Dragging a handle, which becomes one edit however long it goes on.

use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2,
};
use glam::{Quat, Vec3};

use super::handle::{Effect, Handle, Track};
use super::snapping::Snapping;
use super::tool::Tool;
use crate::app::editor::Editor;
use crate::app::editor::commands::Command;
use crate::app::editor::preview::Preview;
use crate::app::viewport::Viewport;
use crate::geometry::Pose;
use crate::rig::edit::{Change, Edit, Entry, Frame, Part};

/// What Shift multiplies a drag by.
const FINE: f32 = 0.1;
const MIN_FACTOR: f32 = 0.02;

pub(super) struct Drag {
    /// The handle and the lens as they were at the start.
    handle: Handle,
    lens: Viewport,
    grip: Pos2,
    pointer: Pos2,
    /// A translation or a rotation vector, in model space: the pointer's, and that rounded to any steps.
    raw: Vec3,
    total: Vec3,
    /// Each frame, with the pose of its bone and its own pose in that bone.
    frames: Vec<(Frame, Pose, Pose)>,
}

impl Drag {
    /// Metres along its line, or degrees about its axis.
    fn amount(&self) -> f32 {
        match self.handle.track {
            Track::Line(axis) => self.total.dot(axis),
            Track::Ring(axis) => self.total.dot(axis).to_degrees(),
            Track::Plane => self.total.length(),
        }
    }

    /// A property lands on a multiple of its step, and anything else changes by one.
    fn snap(&mut self, steps: Snapping) {
        let step = match (self.handle.effect, self.handle.track) {
            (Effect::Scale { length, .. } | Effect::ModelScale { length, .. }, _) => steps.factor * length,
            (_, Track::Ring(_)) => steps.degrees,
            _ => steps.metres,
        };
        let start = if let Effect::Number { start, .. } = self.handle.effect { start } else { 0.0 };
        let amount = ((start + self.amount()) / step).round() * step - start;
        self.total = match self.handle.track {
            Track::Line(axis) => axis * amount,
            Track::Ring(axis) => axis * amount.to_radians(),
            Track::Plane => (self.total / step).round() * step,
        };
    }

    fn place(&self, change: impl Fn(Pose, Vec3) -> Pose) -> Edit {
        let placed = |&(frame, bone, own): &(Frame, Pose, Pose)| {
            (frame, change(own, bone.rotation.conjugate() * self.total))
        };
        Edit::Place(self.frames.iter().map(placed).collect())
    }

    fn caption(&self) -> String {
        let (name, amount) = (&self.handle.name, self.amount());
        match (self.handle.effect, self.handle.track) {
            (Effect::Number { key, start, .. }, Track::Ring(_)) => {
                format!("{} {:.1}°", key.label(), start + amount)
            }
            (Effect::Number { key, start, .. }, _) => format!("{} {:.3} m", key.label(), start + amount),
            (Effect::Scale { length, .. } | Effect::ModelScale { length, .. }, _) => {
                format!("{name} {:.2}×", (1.0 + amount / length).max(MIN_FACTOR))
            }
            (_, Track::Ring(_)) => format!("{name} {amount:+.1}°"),
            _ => format!("{name} {amount:+.3} m"),
        }
    }
}

impl Editor {
    /// The name of the handle that is held, or under the pointer.
    pub(super) fn hot_handle(&self, scene: &Response, lens: &Viewport) -> Option<String> {
        let held = self.viewport.drag.as_ref().map(|drag| drag.handle.name.clone());
        held.or_else(|| Some(self.handle_at(lens, scene.hover_pos().filter(|_| !scene.dragged())?)?.name))
    }

    fn handle_at(&self, lens: &Viewport, pointer: Pos2) -> Option<Handle> {
        // The model can be dragged from anywhere.
        let anywhere = matches!(self.viewport.tool, Tool::ModelHeight | Tool::ModelScale).then_some(0.0);
        let near = self
            .handles(lens)
            .into_iter()
            .filter_map(|it| Some((anywhere.or(it.distance(lens, pointer))?, it)));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, handle)| handle)
    }

    pub(super) fn drag_handle(&mut self, ui: &Ui, scene: &Response) {
        let lens = self.model_lens(scene);
        if scene.drag_started_by(PointerButton::Primary)
            && let Some(grip) = ui.input(|input| input.pointer.press_origin())
        {
            let posed = |frame: Frame| {
                (frame, self.preview.bodies[frame.get(&self.shown).0], frame.get(&self.shown).1)
            };
            let frames = self.frames().into_iter().map(posed).collect();
            let drag = |handle: Handle| Drag {
                handle,
                lens,
                grip,
                pointer: grip,
                raw: Vec3::ZERO,
                total: Vec3::ZERO,
                frames,
            };
            self.viewport.drag = self.handle_at(&lens, grip).map(drag);
        }
        let Some(mut drag) = self.viewport.drag.take() else { return };
        if let Some(pointer) = scene.interact_pointer_pos().filter(|&pointer| pointer != drag.pointer) {
            let rate = if ui.input(|input| input.modifiers.shift) { FINE } else { 1.0 };
            drag.raw += rate * drag.handle.measure(&drag.lens, drag.grip, [drag.pointer, pointer]);
            (drag.pointer, drag.total) = (pointer, drag.raw);
            if self.viewport.snapping.is_on != ui.input(|input| input.modifiers.command) {
                drag.snap(self.viewport.snapping);
            }
            let edit = self.effect_of(&drag);
            self.pending.extend(edit.map(Command::Drag));
        }
        self.viewport.drag = scene.dragged().then_some(drag);
    }

    /// The edit that a drag makes. The model's height and scale are set directly, and are not undoable.
    fn effect_of(&mut self, drag: &Drag) -> Option<Edit> {
        let (amount, colliders) = (drag.amount(), self.selection.colliders(&self.shown));
        let factor = |length: f32| (1.0 + amount / length).max(MIN_FACTOR);
        Some(match drag.handle.effect {
            Effect::Move => drag.place(|own, by| Pose::new(own.position + by, own.rotation)),
            Effect::Rotate => drag.place(|own, by| {
                Pose::new(own.position, (Quat::from_scaled_axis(by) * own.rotation).normalize())
            }),
            Effect::Scale { axes, length } => {
                Edit::Resize { colliders, factors: 1.0 + axes * (factor(length) - 1.0) }
            }
            Effect::Stretch { end } => Edit::Stretch { colliders, end, metres: amount },
            Effect::Number { key, component, start } => {
                let own = colliders.into_iter().map(Part::Collider);
                let parts = if own.len() > 0 { own.collect() } else { self.selection.parts().to_vec() };
                Edit::Set {
                    parts,
                    change: Change { key, entry: Entry::Number { component, value: start + amount } },
                }
            }
            Effect::ModelHeight { start } => {
                self.preview.height = (start + amount * self.preview.scale).clamp(-100.0, 100.0);
                return None;
            }
            Effect::ModelScale { start, length } => {
                self.preview.scale =
                    (start * factor(length)).clamp(*Preview::SCALES.start(), *Preview::SCALES.end());
                return None;
            }
        })
    }

    pub(super) fn paint_handles(&self, ui: &Ui, painter: &Painter, lens: &Viewport, hot: Option<&str>) {
        for handle in self.handles(lens) {
            handle.paint(painter, lens, hot == Some(&handle.name));
            if let Some(knob) = lens.project(handle.knob.1) {
                let area = ui.interact(
                    Rect::from_center_size(knob, vec2(2.0, 2.0)),
                    ui.scope_id().with(&handle.name),
                    Sense::hover(),
                );
                area.widget_info(|| WidgetInfo::labeled(Role::GraphicsSymbol, true, &handle.name));
            }
        }
        let caption = self.viewport.drag.as_ref().map(Drag::caption).or(hot.map(str::to_owned));
        if let Some((caption, pointer)) = caption.zip(ui.pointer_latest_pos()) {
            let (backing, at) = (painter.add(egui::Shape::Noop), pointer + vec2(16.0, 18.0));
            let text =
                painter.text(at, Align2::LEFT_TOP, caption, FontId::proportional(13.0), Color32::WHITE);
            painter.set(
                backing,
                egui::Shape::rect_filled(text.expand(3.0), 3.0, Color32::from_black_alpha(190)),
            );
        }
    }
}
