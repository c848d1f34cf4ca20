//! Moving the camera with the mouse and the keys.

use egui::{Key, PointerButton, Response, Slider, Ui};
use glam::{DVec3, Vec3};

use super::viewport::Viewport;
use crate::render::Camera;

/// Radians for each point of a drag.
const TURN_RATE: f64 = 0.006;
const STEEPEST: f64 = 1.55;
/// The logarithm of the change in distance for each point of scrolling.
const ZOOM_RATE: f64 = 0.003;
/// Metres from the eye to its target, and from the eye down to the ground.
const DISTANCES: [f64; 2] = [0.02, 2e4];
const LOWEST_EYE: f64 = 0.01;
/// Caps the frame time, in seconds, so that a slow frame does not throw the camera far.
const LONGEST_FRAME: f32 = 0.1;

pub(super) struct Navigator {
    pub(super) camera: Camera,
    /// Whether a drag turns the camera in place, instead of orbiting its target.
    flies: bool,
    /// The speed of movement by the keys, in m/s.
    speed: f32,
    /// Keeps the eye above the ground.
    pub(super) has_ground: bool,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera::looking_at(DVec3::new(3.0, 2.0, 5.0), DVec3::Y);
        Self { camera, flies: false, speed: 3.0, has_ground: true }
    }
}

impl Navigator {
    /// Also sets the speed to suit the camera's distance.
    pub(super) fn reset(&mut self, camera: Camera) {
        self.camera = camera;
        self.speed = (0.5 * camera.eye.distance(camera.target) as f32).clamp(0.05, 200.0);
    }

    /// Frames a sphere, keeping the direction of view.
    pub(super) fn frame(&mut self, centre: DVec3, radius: f32) {
        let back = (self.camera.eye - self.camera.target).normalize();
        let distance = f64::from(radius / (0.5 * self.camera.field_of_view).sin()).max(DISTANCES[0]);
        (self.camera.eye, self.camera.target) = (centre + back * distance, centre);
    }

    pub(super) fn shift(&mut self, by: DVec3) {
        (self.camera.eye, self.camera.target) = (self.camera.eye + by, self.camera.target + by);
    }

    pub(super) fn settings(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.flies, false, "Orbit").on_hover_text("A drag goes round the subject.");
        ui.selectable_value(&mut self.flies, true, "Fly").on_hover_text("A drag looks about.");
        ui.add(Slider::new(&mut self.speed, 0.05..=200.0).logarithmic(true).max_decimals(2).suffix(" m/s"))
            .accessible_name("Camera speed")
            .on_hover_text("The camera's speed with W, A, S, D, Q and E. Shift is four times as fast.");
    }

    /// The right button always turns the camera, and the left one does if `left_turns`.
    pub(super) fn steer(&mut self, ui: &Ui, scene: &Response, left_turns: bool) {
        let viewport = Viewport::new(&self.camera, scene.rect);
        let ([right, up, forward], drag) = (viewport.axes, scene.drag_delta());
        let turns = scene.dragged_by(PointerButton::Secondary)
            || left_turns && scene.dragged_by(PointerButton::Primary);
        if scene.dragged_by(PointerButton::Middle) || turns && ui.input(|input| input.modifiers.shift) {
            self.shift(
                ((up * drag.y - right * drag.x) * viewport.metres_per_point(self.camera.target)).as_dvec3(),
            );
        } else if turns && drag != egui::Vec2::ZERO {
            self.turn(f64::from(drag.x) * TURN_RATE, f64::from(drag.y) * TURN_RATE);
        }
        let scrolled = f64::from(ui.input(|input| input.smooth_scroll_delta().y));
        if scene.hovered() && scrolled != 0.0 {
            let back = self.camera.eye - self.camera.target;
            let lens = back.length() / self.camera.with_projection(false).eye.distance(self.camera.target);
            let distance = (back.length() * (-scrolled * ZOOM_RATE).exp())
                .clamp(lens * DISTANCES[0], lens * DISTANCES[1]);
            self.camera.eye = self.camera.target + back.normalize() * distance;
        }
        let keys = [(Key::D, Key::A, right), (Key::E, Key::Q, Vec3::Y), (Key::W, Key::S, forward)];
        let flight: Vec3 = ui.input(|input| {
            let held = |key: Key| f32::from(input.key_down(key) && !input.modifiers.command);
            let metres = self.speed
                * input.stable_dt.min(LONGEST_FRAME)
                * if input.modifiers.shift { 4.0 } else { 1.0 };
            keys.into_iter().map(|(more, less, axis)| axis * (held(more) - held(less)) * metres).sum()
        });
        if flight != Vec3::ZERO && !ui.text_edit_focused() {
            self.shift(flight.as_dvec3());
            ui.request_repaint();
        }
        if self.has_ground && self.camera.eye.y < LOWEST_EYE {
            self.shift(DVec3::Y * (LOWEST_EYE - self.camera.eye.y));
        }
    }

    fn turn(&mut self, rightward: f64, downward: f64) {
        if self.camera.is_orthographic() {
            self.camera = self.camera.with_projection(false);
        }
        let back = self.camera.eye - self.camera.target;
        let (distance, heading) = (back.length(), back.x.atan2(back.z) - rightward);
        let over_ground = ((LOWEST_EYE - self.camera.target.y) / distance).clamp(-1.0, 1.0).asin();
        let least =
            if self.has_ground && !self.flies { over_ground.clamp(-STEEPEST, STEEPEST) } else { -STEEPEST };
        let pitch = ((back.y / distance).asin() + downward).clamp(least, STEEPEST);
        let back =
            DVec3::new(heading.sin() * pitch.cos(), pitch.sin(), heading.cos() * pitch.cos()) * distance;
        if self.flies {
            self.camera.target = self.camera.eye - back;
        } else {
            self.camera.eye = self.camera.target + back;
        }
    }
}
