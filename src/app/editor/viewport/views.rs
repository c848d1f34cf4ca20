//! Where the camera looks from.

use egui::{Key, Modifiers, Ui};
use glam::{Quat, Vec3};

use crate::app::editor::Editor;
use crate::app::widgets::pressed;
use crate::render::Camera;
use crate::rig::edit::Part;

/// From the model to the eye, for one that faces +Z.
const DEFAULT_VIEW: Vec3 = Vec3::new(0.45, 0.25, 1.0);
/// One that is longer than it is tall or wide is seen more from the side.
const LONG_VIEW: Vec3 = Vec3::new(1.0, 0.4, 0.9);
const ORTHOGRAPHIC_VIEWS: [(&str, Key, Vec3); 3] =
    [("Front", Key::Num7, Vec3::Z), ("Side", Key::Num8, Vec3::X), ("Top", Key::Num9, Vec3::Y)];

impl Editor {
    /// Turns +Z to the way that the character faces.
    fn facing(&self) -> Quat {
        self.document
            .model
            .forward
            .map_or(Quat::IDENTITY, |forward| Quat::from_rotation_y(forward.x.atan2(forward.z)))
    }

    pub(in crate::app::editor) fn view_shortcuts(&mut self, ui: &Ui) {
        for (_, key, direction) in ORTHOGRAPHIC_VIEWS {
            if pressed(ui, Modifiers::NONE, key) {
                self.toggle_view(direction);
            }
        }
    }

    pub(super) fn view_buttons(&mut self, ui: &mut Ui) {
        for (name, key, direction) in ORTHOGRAPHIC_VIEWS {
            let tip = format!("An orthographic view ({}). Turning the camera ends it.", key.name());
            if ui.selectable_label(self.is_view(direction), name).on_hover_text(tip).clicked() {
                self.toggle_view(direction);
            }
        }
        ui.checkbox(&mut self.viewport.follows, "Follow")
            .on_hover_text("The camera goes along with a simulated ragdoll.");
    }

    fn is_view(&self, direction: Vec3) -> bool {
        let camera = self.navigator.camera;
        camera.is_orthographic() && camera.axes()[2].dot(self.facing() * direction) < -0.999
    }

    fn toggle_view(&mut self, direction: Vec3) {
        let (was_on, facing, camera) = (self.is_view(direction), self.facing(), self.navigator.camera);
        let back = if was_on {
            facing * DEFAULT_VIEW
        } else if direction == Vec3::Y {
            direction
        } else {
            facing * direction
        };
        let eye = camera.target + back.as_dvec3().normalize() * camera.eye.distance(camera.target);
        self.navigator.camera = Camera { eye, ..camera }.with_projection(!was_on);
    }

    /// The box in the scene around some bones and their bodies, as they are posed.
    fn bounds_of(&self, bones: impl Iterator<Item = usize>) -> Option<[Vec3; 2]> {
        let corners = bones.flat_map(|bone| match self.body_of(Part::Bone(bone)) {
            Some(body) => self.shown.bodies[body].bounds_at(self.preview.bodies[body]),
            None => [self.preview.bones[bone].translation.into(); 2],
        });
        let corners = corners.map(|corner| [self.preview.placement().transform_point3(corner); 2]);
        corners.reduce(|[low, high], [corner, _]| [low.min(corner), high.max(corner)])
    }

    pub(in crate::app::editor) fn reset_camera(&mut self) {
        if let Some(camera) = self.crowd_camera() {
            return self.navigator.reset(camera);
        }
        // Skinned bones count too, or a rig that has only a few bodies yet would fill the picture.
        let meshes = self.document.model.meshes.iter();
        let skinned = meshes.flat_map(|mesh| mesh.bindings.iter().map(|binding| binding.0));
        let bounds = self.bounds_of(skinned.chain(self.preview.bone_of_body.iter().copied()));
        let [low, high] =
            bounds.or_else(|| self.bounds_of(0..self.preview.bones.len())).unwrap_or([Vec3::ZERO, Vec3::ONE]);
        let (centre, size) = (low.midpoint(high).as_dvec3(), high - low);
        let view =
            if (self.facing().inverse() * size).abs().max_position() == 2 { LONG_VIEW } else { DEFAULT_VIEW };
        self.navigator.camera = Camera::looking_at(centre + (self.facing() * view).as_dvec3(), centre);
        self.navigator.frame(centre, 0.58 * size.max_element().max(0.05));
        self.navigator.reset(self.navigator.camera);
    }

    pub(in crate::app::editor) fn frame_selection(&mut self) {
        if let Some([low, high]) = self.bounds_of(self.selected_bones().into_iter()) {
            let least = 0.3 * self.shown.size().max(0.1) * self.preview.scale;
            self.navigator.frame(low.midpoint(high).as_dvec3(), (0.7 * low.distance(high)).max(least));
        }
    }
}
