//! A rig's clips, and their packing for `shaders/sim/animate`.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use super::event::Play;
use super::layout::{self, NONE, Playback, Row, Template};
use super::posing::leaders;
use super::spawn::Spawn;
use crate::character::{Bone, Channel, Character, Clip, Interpolation, Property, Skeleton, Transform};
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Pose;
use crate::rig::{Body, Rig};

/// A skeleton that has a bone for each of a rig's bodies, and its clips.
#[derive(Debug)]
pub(super) struct Animation {
    pub(super) character: Character,
    /// Clip 0, which the character's follow: the rest pose.
    first: Clip,
    /// Each body's bone.
    pub(super) bones: Vec<usize>,
    /// For each bone, the body that carries it.
    pub(super) leaders: Vec<usize>,
    /// Whether the first clip is instead a path that the whole rig is carried along.
    pub(super) is_path: bool,
}

impl Animation {
    /// For a rig with no character, whose only pose is its rest pose.
    pub(super) fn at_rest(rig: &Rig) -> Self {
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
        let leaders = leaders(rig, &character.skeleton, &bones);
        Self { character, first: Clip::default(), bones, leaders, is_path: false }
    }

    fn clip(&self, number: usize) -> &Clip {
        number.checked_sub(1).map_or(&self.first, |index| &self.character.clips[index])
    }

    /// Hangs every bone from one more, which goes through the keys.
    pub(super) fn along(rig: &Rig, keys: &[(f32, Pose)]) -> Result<Self> {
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

    pub(super) fn of(rig: &Rig, character: &Character) -> Result<Self> {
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
    pub(super) fn index_of(&self, name: Option<&str>) -> Result<usize> {
        name.map_or(Ok(0), |name| {
            Ok(1 + find_by_name("clip", name, self.character.clips.iter().map(|clip| clip.name.as_str()))?)
        })
    }

    pub(super) fn duration(&self, clip: usize) -> f32 {
        self.clip(clip).duration()
    }

    /// Each body's bone in model space.
    fn pose(&self, clip: usize, time: f32) -> Vec<Pose> {
        let skeleton = &self.character.skeleton;
        let bones = skeleton.to_model_space(&self.clip(clip).sample(skeleton, time));
        self.bones.iter().map(|&bone| Pose::from_affine(bones[bone])).collect()
    }

    /// The bones from below the nearest one that has a body down to this body's, and that other body.
    fn chain(&self, body: usize) -> (Vec<usize>, Option<usize>) {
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

/// A rig's clips as they are on the GPU.
pub(super) struct ClipSet {
    pub(super) animation: Arc<Animation>,
    /// Each clip, with its table's row and its root motion, at time 0.
    playbacks: Vec<Playback>,
    /// For each body, its first bone in a clip's table, its number of bones, and the body above.
    chains: Vec<[u32; 3]>,
}

impl ClipSet {
    /// Appends the clips to `rows`, if the world is to play them.
    pub(super) fn new(rig: &Rig, animation: Arc<Animation>, mut rows: Option<&mut Vec<Row>>) -> Self {
        let mut bones: Vec<usize> = Vec::new();
        let chain = |body: usize| {
            let (chain, above) = animation.chain(body);
            bones.extend(&chain);
            [(bones.len() - chain.len()) as u32, chain.len() as u32, above.map_or(NONE, |body| body as u32)]
        };
        let chains = (0..rig.bodies.len()).map(chain).collect();
        let playback = |index: usize| {
            let clip = animation.clip(index);
            let duration = clip.duration();
            // The level distance that the root covers is handed to the owner, so that a loop goes on from where it got to.
            let covered = (animation.pose(index, duration)[0].position
                - animation.pose(index, 0.0)[0].position)
                .with_y(0.0);
            Playback {
                drift: if duration > 0.0 && !animation.is_path { covered / duration } else { Vec3::ZERO },
                clip: rows
                    .as_mut()
                    .map_or(0, |rows| pack_clip(rows, clip, &animation.character.skeleton, &bones)),
                number: index as u32,
                duration,
                ..Playback::zeroed()
            }
        };
        let playbacks = (0..=animation.character.clips.len()).map(playback).collect();
        Self { animation, playbacks, chains }
    }

    /// The template, told where its bones are.
    pub(super) fn linked(&self, template: Template) -> Template {
        let linked = |&[first, count, above]: &[u32; 3]| Template {
            bones: [first, count],
            bone_parent: above,
            flags: template.flags | if self.animation.is_path { layout::ON_PATH } else { 0 },
            ..template
        };
        self.chains.get(template.index as usize).map_or(template, linked)
    }

    /// The clip of this number, at time 0.
    pub(super) fn numbered(&self, number: u32) -> Option<Playback> {
        self.playbacks.get(number as usize).copied()
    }

    pub(super) fn row_of(&self, name: Option<&str>) -> Result<u32> {
        Ok(self.playbacks[self.animation.index_of(name)?].clip)
    }

    pub(super) fn playback(&self, play: &Play) -> Result<Playback> {
        let clip = self.playbacks[self.animation.index_of(play.clip.as_deref())?];
        let time = if play.looping && play.time > clip.duration && clip.duration > 0.0 {
            play.time % clip.duration
        } else {
            play.time.min(clip.duration)
        };
        Ok(Playback { time, speed: play.speed, loops: play.looping.into(), ..clip })
    }

    /// The pose in model space that a ragdoll starts in.
    pub(super) fn start_pose(&self, rig: &Rig, spawn: &Spawn) -> Result<Vec<Pose>> {
        if let Some(pose) = &spawn.pose {
            return Ok(pose.to_vec());
        }
        let clip = self.animation.index_of(spawn.play.clip.as_deref())?;
        if clip == 0 && !self.animation.is_path {
            return Ok(rig.bodies.iter().map(|body| body.rest).collect());
        }
        let playback = self.playback(&spawn.play)?;
        let taken = playback.drift * playback.time;
        Ok(self
            .animation
            .pose(clip, playback.time)
            .into_iter()
            .map(|bone| Pose::new(bone.position - taken, bone.rotation))
            .collect())
    }
}

/// Returns the row of the clip's table, which has three tracks for each of `bones`.
pub(crate) fn pack_clip(rows: &mut Vec<Row>, clip: &Clip, skeleton: &Skeleton, bones: &[usize]) -> u32 {
    let table = rows.len();
    rows.resize(table + 3 * bones.len(), Row::default());
    for (place, &bone) in bones.iter().enumerate() {
        let rest = skeleton.bones[bone].rest;
        let tracks = [
            (Property::Translation, rest.translation.extend(0.0)),
            (Property::Rotation, Vec4::from(rest.rotation)),
            (Property::Scale, rest.scale.extend(0.0)),
        ];
        for (track, (property, at_rest)) in tracks.into_iter().enumerate() {
            let channel =
                clip.channels.iter().rfind(|channel| channel.bone == bone && channel.property == property);
            rows[table + 3 * place + track] = match channel {
                None => pack_track(rows, &[0.0], &[at_rest], Interpolation::Step),
                Some(Channel { interpolation, values, .. })
                    if *interpolation != Interpolation::Cubic
                        && values.iter().all(|value| *value == values[0]) =>
                {
                    pack_track(rows, &[0.0], &values[..1], Interpolation::Step)
                }
                Some(channel) => pack_track(rows, &channel.times, &channel.values, channel.interpolation),
            };
        }
    }
    table as u32
}

fn pack_track(rows: &mut Vec<Row>, times: &[f32], values: &[Vec4], interpolation: Interpolation) -> Row {
    let first_value = rows.len();
    rows.extend_from_slice(bytemuck::cast_slice(values));
    let first_time = rows.len();
    rows.extend(
        times
            .chunks(4)
            .map(|four| std::array::from_fn(|index| four.get(index).map_or(0, |time| time.to_bits()))),
    );
    let kind = match interpolation {
        Interpolation::Linear => 0,
        Interpolation::Step => layout::STEP,
        Interpolation::Cubic => layout::CUBIC,
    };
    [first_value as u32, first_time as u32, times.len() as u32, kind]
}

pub(super) fn pose_rows(bones: impl Iterator<Item = Pose>) -> Vec<Row> {
    bones.flat_map(|bone| [bone.position.extend(0.0), bone.rotation.into()]).map(bytemuck::cast).collect()
}

/// Makes room for a host's poses, holding the start pose until the first come, and returns its row.
pub(super) fn reserve_host_poses(rows: &mut Vec<Row>, rig: &Rig, spawn: &Spawn) -> u32 {
    let first = rows.len() as u32;
    rows.extend(pose_rows(first_host_poses(rig, spawn)));
    first
}

pub(super) fn first_host_poses(rig: &Rig, spawn: &Spawn) -> impl Iterator<Item = Pose> {
    let bone = |(index, body): (usize, &Body)| spawn.pose.as_ref().map_or(body.rest, |pose| pose[index]);
    rig.bodies.iter().enumerate().map(bone)
}
