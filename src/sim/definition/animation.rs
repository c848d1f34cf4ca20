//! The skeleton and the clips that a rig's ragdolls play.

use glam::{Vec3, Vec4};

use crate::character::{Bone, Channel, Character, Clip, Interpolation, Property, Skeleton, Transform};
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Pose;
use crate::rig::{Body, Rig};
use crate::sim::layout;

/// A skeleton that has a bone for each of a rig's bodies, and its clips.
#[derive(Clone, Debug)]
pub(crate) struct Animation {
    pub(crate) character: Character,
    /// Clip 0, which the character's follow: the rest pose.
    first: Clip,
    /// Each body's bone.
    pub(crate) bones: Vec<usize>,
    /// For each bone, the body that carries it.
    pub(crate) carriers: Vec<usize>,
    /// Whether the first clip is instead a path that the whole rig is carried along.
    pub(crate) is_path: bool,
    /// The number of the first clip that it is lent: see [`Character::add_lent_clips`].
    pub(crate) first_lent: Option<usize>,
}

impl Animation {
    /// For a rig with no character, whose only pose is its rest pose.
    pub(crate) fn at_rest(rig: &Rig) -> Self {
        let bone = |body: &Body| {
            Bone::new(
                &body.bone,
                None,
                Transform { translation: body.rest.position, rotation: body.rest.rotation, scale: Vec3::ONE },
            )
        };
        let skeleton = Skeleton { bones: rig.bodies.iter().map(bone).collect() };
        Self::new(rig, Character { skeleton, ..Character::default() }, (0..rig.bodies.len()).collect())
    }

    fn new(rig: &Rig, character: Character, bones: Vec<usize>) -> Self {
        let carriers = carriers(rig, &character.skeleton, &bones);
        Self { character, first: Clip::default(), bones, carriers, is_path: false, first_lent: None }
    }

    /// A humanoid gets them after its own.
    pub(crate) fn with_lent_clips(&self) -> Self {
        let mut animation = self.clone();
        animation.first_lent = animation.character.add_lent_clips().map(|index| index + 1);
        animation
    }

    pub(crate) fn clip(&self, number: usize) -> &Clip {
        number.checked_sub(1).map_or(&self.first, |index| &self.character.clips[index])
    }

    /// Hangs every bone from one more, which goes through the keys.
    pub(crate) fn along(rig: &Rig, keys: &[(f32, Pose)]) -> Result<Self> {
        let times: Vec<f32> = keys.iter().map(|key| key.0).collect();
        let is_key = |(time, pose): &(f32, Pose)| {
            (0.0..=1e6).contains(time) && pose.is_valid() && pose.position.length() < layout::WORLD_EDGE
        };
        if keys.is_empty() || !times.is_sorted_by(|a, b| a < b) || !keys.iter().all(is_key) {
            return Err(Error::input(
                "a path needs at least one key, times that rise from 0 or more, and finite poses within the world",
            ));
        }
        let channel = |property: Property, value: fn(&Pose) -> Vec4| Channel {
            bone: 0,
            property,
            interpolation: Interpolation::Linear,
            times: times.clone(),
            values: keys.iter().map(|key| value(&key.1)).collect(),
        };
        let channels = vec![
            channel(Property::Translation, |pose| pose.position.extend(0.0)),
            channel(Property::Rotation, |pose| pose.rotation.into()),
        ];
        let carried = Self::at_rest(rig)
            .character
            .skeleton
            .bones
            .into_iter()
            .map(|bone| Bone::new(bone.name, Some(0), bone.rest));
        let bones = [Bone::new("path", None, Transform::IDENTITY)].into_iter().chain(carried).collect();
        let character = Character { skeleton: Skeleton { bones }, ..Character::default() };
        let at_rest = Self::new(rig, character, (1..=rig.bodies.len()).collect());
        Ok(Self { first: Clip::new("path", channels), is_path: true, ..at_rest })
    }

    pub(crate) fn of(rig: &Rig, character: &Character) -> Result<Self> {
        let skeleton = &character.skeleton;
        if let Some((_, bone)) = skeleton
            .bones
            .iter()
            .enumerate()
            .find(|(index, bone)| bone.parent.is_some_and(|parent| parent >= *index))
        {
            return Err(Error::input(format!("bone `{}` comes before its parent", bone.name)));
        }
        if let Some(clip) = character
            .clips
            .iter()
            .find(|clip| !clip.channels.iter().all(|channel| is_sound(channel, skeleton)))
        {
            let cause =
                "a channel must have a bone of the skeleton, times that rise, and finite values for each";
            return Err(Error::input(cause).at(format!("clip `{}`", clip.name)));
        }
        let bones = rig.bodies.iter().map(|body| skeleton.bone_index(&body.bone)).collect::<Result<_>>()?;
        Ok(Self::new(rig, character.clone(), bones))
    }

    /// No name is the rest pose. The error lists the names that exist.
    pub(crate) fn index_of(&self, name: Option<&str>) -> Result<usize> {
        name.map_or(Ok(0), |name| {
            Ok(1 + find_by_name("clip", name, self.character.clips.iter().map(|clip| clip.name.as_str()))?)
        })
    }

    pub(crate) fn duration(&self, clip: usize) -> f32 {
        self.clip(clip).duration()
    }

    /// Each body's bone in model space.
    pub(crate) fn pose(&self, clip: usize, time: f32) -> Vec<Pose> {
        let skeleton = &self.character.skeleton;
        let bones = skeleton.to_model_space(&self.clip(clip).sample(skeleton, time));
        self.bones.iter().map(|&bone| Pose::from_affine(bones[bone])).collect()
    }

    /// The bones from below the nearest one that has a body down to this body's, and that other body.
    pub(crate) fn chain(&self, body: usize) -> (Vec<usize>, Option<usize>) {
        let mut chain: Vec<usize> = vec![self.bones[body]];
        while let Some(parent) = self.character.skeleton.bones[chain[0]].parent {
            if let Some(above) = self.bones.iter().position(|&bone| bone == parent) {
                return (chain, Some(above));
            }
            chain.insert(0, parent);
        }
        (chain, None)
    }
}

fn is_sound(channel: &Channel, skeleton: &Skeleton) -> bool {
    let per_key = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
    channel.bone < skeleton.bones.len()
        && !channel.times.is_empty()
        && channel.times.is_sorted()
        && channel.times.iter().all(|time| time.is_finite())
        && channel.values.len() == per_key * channel.times.len()
        && channel.values.iter().all(|value| value.is_finite())
}

/// Each bone's carrier, given each body's bone.
fn carriers(rig: &Rig, skeleton: &Skeleton, bones: &[usize]) -> Vec<usize> {
    let mut own: Vec<Option<usize>> = vec![None; skeleton.bones.len()];
    let mut below = own.clone();
    for (body, &bone) in bones.iter().enumerate().rev() {
        own[bone] = Some(body);
        let above = std::iter::successors(skeleton.bones[bone].parent, |&bone| skeleton.bones[bone].parent);
        above.for_each(|bone| below[bone] = Some(body));
    }
    let rest = skeleton.rest_in_model_space();
    let capsules: Vec<([Vec3; 2], f32)> = rig.bodies.iter().map(|body| body.capsule_at(body.rest)).collect();
    let nearest = |point: Vec3| {
        let distance = |&body: &usize| {
            crate::geometry::segment_distance(capsules[body].0, [point; 2]) - capsules[body].1
        };
        (0..capsules.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    };
    // A carrier, and whether the bones below inherit it: those beside the root body must find their own.
    let mut found: Vec<(usize, bool)> = Vec::with_capacity(own.len());
    for (index, bone) in skeleton.bones.iter().enumerate() {
        let inherited = bone.parent.map(|parent| found[parent]).filter(|carrier| carrier.1);
        let carrier =
            own[index].map(|body| (body, true)).or(inherited).or(below[index].map(|body| (body, false)));
        found.push(carrier.unwrap_or_else(|| (nearest(rest[index].translation.into()), true)));
    }
    found.into_iter().map(|carrier| carrier.0).collect()
}
