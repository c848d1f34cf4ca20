//! Projects between world space and the screen.

use egui::{Pos2, Rect, vec2};
use glam::{DVec3, Vec3};

use crate::render::Camera;

/// The near plane, in metres.
const NEAREST: f32 = 1e-3;

/// A ray from the eye.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    pub(super) origin: DVec3,
    /// A unit vector.
    pub(super) direction: Vec3,
}

impl Ray {
    pub(super) fn at(self, distance: f64) -> DVec3 {
        self.origin + self.direction.as_dvec3() * distance
    }
}

/// A camera, and the part of the screen that its picture fills.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewport {
    pub(super) eye: DVec3,
    /// Right, up and forward.
    pub(super) axes: [Vec3; 3],
    centre: Pos2,
    /// UiRenderer points per metre, at a depth of one metre.
    focal_length: f32,
}

impl Viewport {
    pub(super) fn new(camera: &Camera, rect: Rect) -> Self {
        let focal_length = 0.5 * rect.height().max(1.0) / camera.half_height();
        Self { eye: camera.eye, axes: camera.axes(), centre: rect.center(), focal_length }
    }

    pub(super) fn ray(&self, through: Pos2) -> Ray {
        let (offset, [right, up, forward]) = ((through - self.centre) / self.focal_length, self.axes);
        Ray { origin: self.eye, direction: (forward + right * offset.x - up * offset.y).normalize() }
    }

    pub(super) fn offset(&self, point: impl Into<DVec3>) -> Vec3 {
        (point.into() - self.eye).as_vec3()
    }

    pub(super) fn depth(&self, point: impl Into<DVec3>) -> f32 {
        self.offset(point).dot(self.axes[2])
    }

    pub(super) fn project(&self, point: impl Into<DVec3>) -> Option<Pos2> {
        let offset = self.offset(point);
        let [x, y, depth] = self.axes.map(|axis| offset.dot(axis));
        (depth > NEAREST).then(|| self.centre + vec2(x, -y) * self.focal_length / depth)
    }

    /// The metres that one point of the screen spans at a place.
    pub(super) fn metres_per_point(&self, at: impl Into<DVec3>) -> f32 {
        self.depth(at).max(NEAREST) / self.focal_length
    }
}
