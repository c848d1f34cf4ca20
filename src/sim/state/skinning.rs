//! Poses a character's whole skeleton from a ragdoll's bodies. `shaders/render/skins/pose.wgsl` has the same rule.
//!
//! Each bone is carried by a body, its carrier: its own body, or else the nearest one above it, or else the one that is nearest at rest.
//! It stands to its carrier as it does in the clip. The clip is held where it was once the whole ragdoll is limp.

use glam::{Affine3A, DVec3, Vec3};

use super::block::BodyState;
use super::ragdoll::{ClipState, RagdollState};
use crate::character::{Character, Transform};
use crate::geometry::Pose;
use crate::sim::definition::{Animation, RigId};
use crate::sim::pack::Plan;

/// A rig's character, and how the rig moves it.
#[derive(Clone, Copy)]
pub(crate) struct SkinBinding<'a> {
    pub(crate) character: &'a Character,
    /// Each body's bone.
    pub(crate) bones: &'a [usize],
    /// Each bone's carrier, as the index of a body.
    pub(crate) carriers: &'a [usize],
    /// A dead rig with clips of its own cannot go on from the living one's.
    pub(crate) plays_clips: bool,
}

impl<'a> SkinBinding<'a> {
    pub(crate) fn of(plan: &'a Plan, rig: RigId) -> Self {
        let Animation { character, bones, carriers, .. } = &*plan.rigs[rig.index()].clips.animation;
        let has_same_clips = |living: &Character| {
            living.clips.iter().map(|clip| &clip.name).eq(character.clips.iter().map(|clip| &clip.name))
        };
        let mut living = plan.rigs.iter().filter(|placed| placed.dead == Some(rig.0));
        let plays_clips = living.all(|placed| has_same_clips(&placed.clips.animation.character));
        Self { character, bones, carriers, plays_clips }
    }

    /// The transform of every bone, with its scale, in the scene less `from`.
    pub(crate) fn bone_transforms(&self, state: &RagdollState, from: DVec3) -> Vec<Affine3A> {
        let model = self.character.skeleton.to_model_space(&self.sample(state.clip_state));
        let carry = |(body, &bone): (&BodyState, &usize)| {
            let undo = Pose::from_affine(model[bone]).inverse();
            let place = (body.position - from).as_vec3();
            Affine3A::from_scale_rotation_translation(Vec3::splat(state.scale), body.rotation, place)
                * Affine3A::from_rotation_translation(undo.rotation, undo.position)
        };
        let carried: Vec<Affine3A> = state.bodies.iter().zip(self.bones).map(carry).collect();
        model.iter().zip(self.carriers).map(|(&bone, &carrier)| carried[carrier] * bone).collect()
    }

    fn sample(&self, ClipState { clips: [playing, fading], blend }: ClipState) -> Vec<Transform> {
        let Character { skeleton, clips, .. } = self.character;
        let sample = |(number, time): (u32, f32)| {
            let clip = (number as usize).checked_sub(1).and_then(|index| clips.get(index));
            clip.filter(|_| self.plays_clips)
                .map_or_else(|| skeleton.rest_pose(), |clip| clip.sample(skeleton, time))
        };
        if blend >= 1.0 {
            return sample(playing);
        }
        let weight = blend * blend * (3.0 - 2.0 * blend);
        let mixed = |(old, new): (Transform, Transform)| Transform {
            translation: old.translation.lerp(new.translation, weight),
            rotation: old.rotation.slerp(new.rotation, weight),
            scale: old.scale.lerp(new.scale, weight),
        };
        sample(fading).into_iter().zip(sample(playing)).map(mixed).collect()
    }
}
