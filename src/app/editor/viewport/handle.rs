//! A draggable handle in the viewport: its look, its motion and its effect.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec3;

use super::polyline::{distance_to_path, path};
use crate::app::editor::palette;
use crate::app::viewport::Viewport;
use crate::rig::edit::Key;

/// Points from a knob, and from a handle's line, within which it is taken hold of.
const KNOB_REACH: f32 = 9.0;
const PATH_REACH: f32 = 5.0;
/// A line that points at the eye, or a ring seen edge on, is treated as if it leant by this much.
const MIN_LEAN: f32 = 0.25;

#[derive(Clone, Copy)]
pub(super) enum Knob {
    Arrow,
    Square,
    Dot,
    None,
}

/// How a drag is measured. All go through the handle's `origin`.
#[derive(Clone, Copy)]
pub(super) enum Track {
    /// In metres along a unit vector.
    Line(Vec3),
    /// In radians about a unit vector.
    Ring(Vec3),
    /// In metres, in the plane of the view.
    Plane,
}

#[derive(Clone, Copy)]
pub(super) enum Effect {
    Move,
    Rotate,
    /// A drag of `length` doubles the size along the axes that are 1.
    Scale {
        axes: Vec3,
        length: f32,
    },
    Stretch {
        end: f32,
    },
    /// Adds the drag to a property. A ring's is in degrees.
    Number {
        key: Key,
        component: usize,
        start: f32,
    },
    ModelHeight {
        start: f32,
    },
    ModelScale {
        start: f32,
        length: f32,
    },
}

/// In model space.
#[derive(Clone)]
pub(super) struct Handle {
    pub(super) name: String,
    pub(super) colour: Color32,
    pub(super) origin: Vec3,
    pub(super) knob: (Knob, Vec3),
    pub(super) path: Vec<Vec3>,
    pub(super) track: Track,
    pub(super) effect: Effect,
}

impl Handle {
    /// A distance for picking. Knobs always rank before lines.
    pub(super) fn distance(&self, lens: &Viewport, pointer: Pos2) -> Option<f32> {
        let to_knob = lens.project(self.knob.1).map(|knob| knob.distance(pointer));
        let points: Vec<Pos2> = self.path.iter().filter_map(|&point| lens.project(point)).collect();
        let to_path = Some(distance_to_path(&points, pointer)).filter(|&distance| distance < PATH_REACH);
        let to_knob = to_knob.filter(|&distance| distance < KNOB_REACH && !matches!(self.knob.0, Knob::None));
        to_knob.or(to_path.map(|distance| distance + KNOB_REACH))
    }

    /// Converts a pointer move to a translation or a rotation vector. The drag started at `grip`.
    pub(super) fn measure(&self, lens: &Viewport, grip: Pos2, [from, to]: [Pos2; 2]) -> Vec3 {
        let ([right, up, _], view) = (lens.axes, lens.offset(self.origin).normalize_or(Vec3::Z));
        let moved = (right * (to.x - from.x) - up * (to.y - from.y)) * lens.metres_per_point(self.origin);
        let along = |axis: Vec3| {
            let seen = axis - view * axis.dot(lens.axes[2]) / view.dot(lens.axes[2]);
            moved.dot(seen) / seen.length_squared().max(MIN_LEAN * MIN_LEAN)
        };
        match self.track {
            Track::Plane => moved,
            Track::Line(axis) => axis * along(axis),
            Track::Ring(axis) if axis.dot(view).abs() > MIN_LEAN => {
                let arm = |pointer: Pos2| {
                    let (direction, centre) = (lens.ray(pointer).direction, lens.offset(self.origin));
                    direction * centre.dot(axis) / direction.dot(axis) - centre
                };
                let angle = arm(from).cross(arm(to)).dot(axis).atan2(arm(from).dot(arm(to)));
                axis * if angle.is_finite() { angle } else { 0.0 }
            }
            Track::Ring(axis) => {
                let distance =
                    |point: &Vec3| lens.project(*point).map_or(f32::MAX, |point| point.distance(grip));
                let points = self.path.iter().copied().chain([self.knob.1]);
                let arm = points.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
                    - self.origin;
                axis * along(axis.cross(arm).normalize_or_zero()) / arm.length().max(1e-6)
            }
        }
    }

    pub(super) fn paint(&self, painter: &Painter, lens: &Viewport, is_hot: bool) {
        let (colour, rim) =
            (if is_hot { palette::ACTIVE } else { self.colour }, Stroke::new(1.0, Color32::BLACK));
        path(painter, lens, &self.path, Stroke::new(4.0, Color32::from_black_alpha(90)));
        path(painter, lens, &self.path, Stroke::new(2.4, colour));
        let (Some(knob), Some(origin)) = (lens.project(self.knob.1), lens.project(self.origin)) else {
            return;
        };
        let forward = (knob - origin).normalized();
        painter.add(match self.knob.0 {
            Knob::Arrow if forward.length() > 0.5 => {
                let corners = [
                    forward * 9.0,
                    -forward * 5.0 - forward.rot90() * 5.5,
                    -forward * 5.0 + forward.rot90() * 5.5,
                ];
                Shape::convex_polygon(corners.map(|corner| knob + corner).into(), colour, rim)
            }
            Knob::Square => {
                let square = Rect::from_center_size(knob, vec2(10.0, 10.0));
                egui::epaint::RectShape::new(square, 1.0, colour, rim, egui::StrokeKind::Middle).into()
            }
            Knob::None => Shape::Noop,
            _ => egui::epaint::CircleShape { center: knob, radius: 5.5, fill: colour, stroke: rim }.into(),
        });
    }
}
