//! The pose that is on the screen.

use glam::{Affine3A, DVec3, Vec3};

use super::clips::Player;
use crate::character::Character;
use crate::geometry::Pose;
use crate::render::Camera;
use crate::rig::Rig;
use crate::sim::{RagdollState, World};

/// A model that reaches farther under the ground than this fraction of its size is stood on it.
const SUNKEN: f32 = 0.05;

/// Poses are in model space. `height` and `scale` place the model in the world.
pub(super) struct Preview {
    /// Metres.
    pub(super) height: f32,
    pub(super) scale: f32,
    pub(super) bones: Vec<Affine3A>,
    pub(super) bodies: Vec<Pose>,
    pub(super) bone_of_body: Vec<usize>,
}

impl Default for Preview {
    fn default() -> Self {
        Self { height: 0.0, scale: 1.0, bones: Vec::new(), bodies: Vec::new(), bone_of_body: Vec::new() }
    }
}

impl Preview {
    pub(super) const SCALES: std::ops::RangeInclusive<f32> = 0.05..=20.0;

    pub(super) fn stand(&mut self, rig: &Rig) {
        let depth = -rig.bounds()[0].y;
        (self.height, self.scale) = (if depth > SUNKEN * rig.size().max(0.0) { depth } else { 0.0 }, 1.0);
    }

    /// The model has a bone for each body.
    pub(super) fn pose(&mut self, rig: &Rig, model: &Character, player: &Player) {
        let skeleton = &model.skeleton;
        let local = player
            .clip
            .map_or_else(|| skeleton.rest_pose(), |clip| model.clips[clip].sample(skeleton, player.time));
        let bone_of = |name: &str| skeleton.bones.iter().position(|bone| bone.name == name).unwrap_or(0);
        self.bones = skeleton.to_model_space(&local);
        self.bone_of_body = rig.bodies.iter().map(|body| bone_of(&body.bone)).collect();
        self.bodies = self.bone_of_body.iter().map(|&bone| Pose::from_affine(self.bones[bone])).collect();
    }

    /// Takes the pose of a simulated ragdoll of the same rig.
    pub(super) fn follow(&mut self, world: &World, state: &RagdollState) {
        if state.bodies.len() == self.bodies.len() {
            let to_model = self.placement().inverse();
            self.bones =
                world.bone_transforms(state, DVec3::ZERO).into_iter().map(|bone| to_model * bone).collect();
            let pose = |body: &crate::sim::BodyState| {
                Pose::new(to_model.transform_point3(body.position.as_vec3()), body.rotation)
            };
            self.bodies = state.bodies.iter().map(pose).collect();
        }
    }

    pub(super) fn placement(&self) -> Affine3A {
        Affine3A::from_translation(Vec3::Y * self.height) * Affine3A::from_scale(Vec3::splat(self.scale))
    }

    pub(super) fn in_scene(&self) -> Vec<Affine3A> {
        self.bones.iter().map(|&bone| self.placement() * bone).collect()
    }

    /// The equivalent camera in model space.
    pub(super) fn in_model_space(&self, camera: Camera) -> Camera {
        let [eye, target] = [camera.eye, camera.target]
            .map(|point| (point - DVec3::Y * f64::from(self.height)) / f64::from(self.scale));
        Camera { eye, target, ..camera }
    }
}
