//! Packs a rig's clips for `shaders/sim/animate`.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use super::root_motion::{drift_between, root_motion};
use crate::character::{Channel, Clip, Interpolation, Property, Skeleton};
use crate::error::Result;
use crate::geometry::Pose;
use crate::rig::{Body, Rig};
use crate::sim::definition::{Animation, Play, Spawn};
use crate::sim::layout::{self, NONE, Playback, Row, Template};

/// A rig's clips as they are on the GPU.
pub(crate) struct ClipSet {
    pub(crate) animation: Arc<Animation>,
    /// Each clip, with its table's row and its root motion, at time 0.
    playbacks: Vec<Playback>,
    /// For each body, its first bone in a clip's table, its number of bones, and the body above.
    chains: Vec<[u32; 3]>,
}

impl ClipSet {
    /// Appends the clips to `rows`, if the world is to play them.
    pub(crate) fn new(rig: &Rig, animation: Arc<Animation>, mut rows: Option<&mut Vec<Row>>) -> Self {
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
            let [start, end] = [0.0, duration].map(|time| animation.pose(index, time)[0]);
            let moves = duration > 0.0 && !animation.is_path;
            Playback {
                drift: if moves { drift_between(start, end, duration) } else { Vec3::ZERO },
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
    pub(crate) fn linked(&self, template: Template) -> Template {
        let linked = |&[first, count, above]: &[u32; 3]| Template {
            bones: [first, count],
            bone_parent: above,
            flags: template.flags | if self.animation.is_path { layout::ON_PATH } else { 0 },
            ..template
        };
        self.chains.get(template.index as usize).map_or(template, linked)
    }

    /// The clip of this number, at time 0.
    pub(crate) fn numbered(&self, number: u32) -> Option<Playback> {
        self.playbacks.get(number as usize).copied()
    }

    pub(crate) fn row_of(&self, name: Option<&str>) -> Result<u32> {
        Ok(self.playbacks[self.animation.index_of(name)?].clip)
    }

    pub(crate) fn playback(&self, play: &Play) -> Result<Playback> {
        let clip = self.playbacks[self.animation.index_of(play.clip.as_deref())?];
        let time = if play.looping && play.time > clip.duration && clip.duration > 0.0 {
            play.time % clip.duration
        } else {
            play.time.min(clip.duration)
        };
        Ok(Playback { time, speed: play.speed, loops: play.looping.into(), ..clip })
    }

    /// The pose in model space that a ragdoll starts in.
    pub(crate) fn start_pose(&self, rig: &Rig, spawn: &Spawn) -> Result<Vec<Pose>> {
        if let Some(pose) = &spawn.pose {
            return Ok(pose.to_vec());
        }
        let clip = self.animation.index_of(spawn.play.clip.as_deref())?;
        if clip == 0 && !self.animation.is_path {
            return Ok(rig.bodies.iter().map(|body| body.rest).collect());
        }
        let playback = self.playback(&spawn.play)?;
        let back = root_motion(playback.drift, playback.time).inverse();
        Ok(self.animation.pose(clip, playback.time).into_iter().map(|bone| back * bone).collect())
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
    rows.extend(float_rows(times));
    let kind = match interpolation {
        Interpolation::Linear => 0,
        Interpolation::Step => layout::STEP,
        Interpolation::Cubic => layout::CUBIC,
    };
    [first_value as u32, first_time as u32, times.len() as u32, kind]
}

/// Four to a row.
pub(super) fn float_rows(numbers: &[f32]) -> impl Iterator<Item = Row> {
    numbers
        .chunks(4)
        .map(|four| std::array::from_fn(|index| four.get(index).map_or(0, |each| each.to_bits())))
}

pub(crate) fn pose_rows(bones: impl Iterator<Item = Pose>) -> Vec<Row> {
    bones.flat_map(|bone| [bone.position.extend(0.0), bone.rotation.into()]).map(bytemuck::cast).collect()
}

/// Makes room for a host's poses, holding the start pose until the first come, and returns its row.
pub(crate) fn reserve_host_poses(rows: &mut Vec<Row>, rig: &Rig, spawn: &Spawn) -> u32 {
    let first = rows.len() as u32;
    rows.extend(pose_rows(first_host_poses(rig, spawn)));
    first
}

pub(crate) fn first_host_poses(rig: &Rig, spawn: &Spawn) -> impl Iterator<Item = Pose> {
    let bone = |(index, body): (usize, &Body)| spawn.pose.as_ref().map_or(body.rest, |pose| pose[index]);
    rig.bodies.iter().enumerate().map(bone)
}
