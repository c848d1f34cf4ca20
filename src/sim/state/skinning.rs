//! Poses a character's whole skeleton from a ragdoll's bodies. `shaders/render/skins/pose.wgsl` has the same rule.
//!
//! Each bone has a leader: its own body, or else the nearest one above it, or else the one that is nearest at rest.
//! It stands to its leader as it does in the clip. The clip is held where it was once the whole ragdoll is limp.

use glam::{Affine3A, DVec3, Vec3};

use super::builder::RigId;
use super::clips::Animation;
use super::layout::{CONTROLLED, POWERED, Ragdoll};
use super::state::RagdollState;
use super::world::World;
use crate::character::{Character, Skeleton, Transform};
use crate::geometry::Pose;
use crate::rig::Rig;

/// The clips that pose the bones that have no body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shown {
    /// The one that plays and the one that fades out: 0 for the rest pose or 1 more than its index, and the time.
    clips: [(u32, f32); 2],
    blend: f32,
}

impl Shown {
    /// `info` has the flags of all its bodies.
    pub(super) fn of(ragdoll: &Ragdoll, info: u32) -> Self {
        if info & (POWERED | CONTROLLED) == 0 {
            return Self { clips: [(ragdoll.held_clip, ragdoll.held_time); 2], blend: 1.0 };
        }
        let clips = [ragdoll.playing, ragdoll.fading].map(|playback| (playback.number, playback.time));
        Self { clips, blend: ragdoll.blend }
    }
}

/// A rig's character, and how the rig moves it.
#[derive(Clone, Copy)]
pub(crate) struct Puppetry<'a> {
    pub(crate) character: &'a Character,
    /// Each body's bone.
    pub(crate) bones: &'a [usize],
    /// Each bone's leader, as the index of a body.
    pub(crate) leaders: &'a [usize],
    /// A dead rig with clips of its own cannot go on from the living one's.
    pub(crate) plays_clips: bool,
}

impl World {
    /// A rig that was added with no character has one with a bone for each body, and no meshes.
    pub(crate) fn character(&self, rig: RigId) -> &Character {
        &self.animation(rig).character
    }

    fn animation(&self, rig: RigId) -> &Animation {
        &self.plan.rigs[rig.index()].clips.animation
    }

    /// The rig that a ragdoll was spawned with, and the one that it swaps to when it dies.
    pub(crate) fn rigs_of(&self, ragdoll: usize) -> (RigId, Option<RigId>) {
        let placed = self.plan.ragdolls[ragdoll];
        (placed.rig, self.plan.rig(placed).dead.map(RigId))
    }

    pub(crate) fn rig_ids(&self) -> impl Iterator<Item = RigId> + use<> {
        (0..self.plan.rigs.len() as u32).map(RigId)
    }

    pub(crate) fn puppetry(&self, rig: RigId) -> Puppetry<'_> {
        let Animation { character, bones, leaders, .. } = self.animation(rig);
        let has_same_clips = |living: &Character| {
            living.clips.iter().map(|clip| &clip.name).eq(character.clips.iter().map(|clip| &clip.name))
        };
        let mut living = self.plan.rigs.iter().filter(|placed| placed.dead == Some(rig.0));
        let plays_clips = living.all(|placed| has_same_clips(&placed.clips.animation.character));
        Puppetry { character, bones, leaders, plays_clips }
    }

    /// The transform of every bone of the character of `state.rig`, with its scale, in the scene less `from`.
    /// There are none while the ragdoll is not in the world.
    pub(crate) fn bone_transforms(&self, state: &RagdollState, from: DVec3) -> Vec<Affine3A> {
        let Some(puppetry) = state.rig.map(|rig| self.puppetry(rig)) else { return Vec::new() };
        let model = puppetry.character.skeleton.to_model_space(&puppetry.sample(state.shown));
        let carry = |(body, &bone): (&super::BodyState, &usize)| {
            let undo = Pose::from_affine(model[bone]).inverse();
            let place = (body.position - from).as_vec3();
            Affine3A::from_scale_rotation_translation(Vec3::splat(state.scale), body.rotation, place)
                * Affine3A::from_rotation_translation(undo.rotation, undo.position)
        };
        let carried: Vec<Affine3A> = state.bodies.iter().zip(puppetry.bones).map(carry).collect();
        model.iter().zip(puppetry.leaders).map(|(&bone, &leader)| carried[leader] * bone).collect()
    }
}

impl Puppetry<'_> {
    fn sample(&self, Shown { clips: [playing, fading], blend }: Shown) -> Vec<Transform> {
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

/// Each bone's leader, given each body's bone.
pub(super) fn leaders(rig: &Rig, skeleton: &Skeleton, bones: &[usize]) -> Vec<usize> {
    let mut own: Vec<Option<usize>> = vec![None; skeleton.bones.len()];
    let mut below = own.clone();
    for (body, &bone) in bones.iter().enumerate().rev() {
        own[bone] = Some(body);
        let above = std::iter::successors(skeleton.bones[bone].parent, |&bone| skeleton.bones[bone].parent);
        above.for_each(|bone| below[bone] = Some(body));
    }
    let rest = skeleton.to_model_space(&skeleton.rest_pose());
    let capsules: Vec<([Vec3; 2], f32)> = rig.bodies.iter().map(|body| body.capsule_at(body.rest)).collect();
    let nearest = |point: Vec3| {
        let distance = |&body: &usize| {
            crate::geometry::segment_distance(capsules[body].0, [point; 2]) - capsules[body].1
        };
        (0..capsules.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    };
    // A leader, and whether the bones below inherit it: those beside the root body must find their own.
    let mut found: Vec<(usize, bool)> = Vec::with_capacity(own.len());
    for (index, bone) in skeleton.bones.iter().enumerate() {
        let inherited = bone.parent.map(|parent| found[parent]).filter(|leader| leader.1);
        let leader =
            own[index].map(|body| (body, true)).or(inherited).or(below[index].map(|body| (body, false)));
        found.push(leader.unwrap_or_else(|| (nearest(rest[index].translation.into()), true)));
    }
    found.into_iter().map(|leader| leader.0).collect()
}
