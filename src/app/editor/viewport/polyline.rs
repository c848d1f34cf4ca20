//! Drawing and picking polylines.

use egui::{Painter, Pos2, Stroke};
use glam::Vec3;

use crate::app::viewport::Viewport;

/// Strokes each segment separately, so that sharp corners do not grow spikes.
pub(super) fn path(painter: &Painter, lens: &Viewport, points: &[Vec3], stroke: Stroke) {
    for pair in points.windows(2) {
        if let Some(ends) = lens.project(pair[0]).zip(lens.project(pair[1])) {
            painter.line_segment(ends.into(), stroke);
        }
    }
}

pub(super) fn distance_to_path(points: &[Pos2], to: Pos2) -> f32 {
    let distance = |pair: &[Pos2]| {
        let along = pair[1] - pair[0];
        let share = ((to - pair[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        to.distance(pair[0] + along * share)
    };
    points.windows(2).map(distance).fold(f32::INFINITY, f32::min)
}
