//! Packs how each of a rig's clips covers ground, for `shaders/sim/agents/gait.wgsl`.

use std::ops::Range;

use glam::{UVec3, Vec3, Vec3Swizzles};

use super::clips::float_rows;
use super::rigs::PlacedRig;
use super::root_motion::root_motion;
use crate::character::{Gait, UsualClip};
use crate::geometry::Pose;
use crate::rig::Limb;
use crate::sim::layout::{CLIP_ENTRIES, ClipMotion, ENTRY_SPACING, NONE, Row, UNLIMITED};

const SAMPLE_RATE: f32 = 120.0;
const MAX_SAMPLES: f32 = 512.0;
/// A clip is a gait if its stride is faster than this many m/s for each root of a metre of height.
const SLOWEST_GAIT: f32 = 0.12;
/// A clip stands if some foot is planted for this share of it.
const STANDING_SHARE: f32 = 0.7;
/// A stride with this cosine to the character's front goes straight ahead.
const AHEAD: f32 = 0.9;

/// Clips go by their numbers, where 0 is the rest pose.
pub(super) struct GaitPacker<'a> {
    placed: &'a PlacedRig,
    gaits: Vec<Gait>,
    /// The velocity at which each keeps its feet planted, or zero.
    strides: Vec<Vec3>,
    forward: Vec3,
    /// Its usual clips for standing, walking and running.
    pub(super) usual: [Option<usize>; 3],
}

impl<'a> GaitPacker<'a> {
    pub(super) fn new(placed: &'a PlacedRig, forward: Vec3, height: f32) -> Self {
        let character = &placed.clips.animation.character;
        let of_clips = if character.clips.is_empty() { Vec::new() } else { character.gaits() };
        let gaits: Vec<Gait> = [Gait::default()].into_iter().chain(of_clips).collect();
        let stride = |gait: &Gait| match gait.stride_speed > SLOWEST_GAIT * height.sqrt() {
            true if gait.way.dot(forward) > AHEAD => forward * gait.stride_speed,
            true => gait.way * gait.stride_speed,
            false => Vec3::ZERO,
        };
        let strides: Vec<Vec3> = gaits.iter().map(stride).collect();
        let named = |usual: UsualClip, moves: bool| {
            let number = character.usual_clip(usual)? + 1;
            (if moves { strides[number].dot(forward) > 0.0 } else { strides[number] == Vec3::ZERO })
                .then_some(number)
        };
        let usual =
            [named(UsualClip::Idle, false), named(UsualClip::Walk, true), named(UsualClip::Run, true)];
        Self { placed, gaits, strides, forward, usual }
    }

    pub(super) fn stride_speed(&self, number: usize) -> f32 {
        self.strides[number].length()
    }

    /// Adds the clip's stance and plants to `rows`.
    pub(super) fn pack(&self, number: usize, legs: &[Limb], rows: &mut Vec<Row>) -> ClipMotion {
        let playback = self.placed.clips.numbered(number as u32).expect("the character has the clip");
        let (duration, animation) = (playback.duration, &self.placed.clips.animation);
        let samples = (duration * SAMPLE_RATE).ceil().clamp(1.0, MAX_SAMPLES);
        let waits = |leg: &Limb| {
            let plants = self.plants(number, leg);
            (0..samples as usize).map(move |sample| match duration > 0.0 {
                true => wait_for(&plants, (sample as f32 + 0.5) / samples * duration, duration),
                false => 0.0,
            })
        };
        let waits: Vec<f32> = legs.iter().flat_map(waits).collect();
        let first_pose = animation.pose(number, 0.0);
        let of_leg = |(leg, waits): (&Limb, &[f32])| {
            let middle = |foot: Pose| foot.transform_point(self.placed.mass_frames[leg.end].position);
            let stance = middle(first_pose[leg.end]) - middle(self.placed.rig.bodies[leg.end].rest);
            [&stance.xz().to_array(), waits].concat()
        };
        let plants = rows.len() as u32;
        let of_legs: Vec<f32> = legs.iter().zip(waits.chunks(samples as usize)).flat_map(of_leg).collect();
        rows.extend(float_rows(&of_legs));
        let first_leg = &waits[..waits.len().min(samples as usize)];
        let lands = |&sample: &usize| {
            first_leg[sample] == 0.0 && first_leg[(sample + first_leg.len() - 1) % first_leg.len()] > 0.0
        };
        let [front, top] = animation.root_axes(&self.placed.rig, number, 0.0);
        let way = front * top.y + if front.y < 0.0 { top } else { -top } * (1.0 - top.y.abs());
        let entry = |index: u32| {
            let time = index as f32 * ENTRY_SPACING * duration;
            let root = root_motion(playback.drift, time).inverse() * animation.pose(number, time)[0];
            let top = root.rotation * self.placed.rig.bodies[0].rest.rotation.inverse() * Vec3::Y;
            root.transform_point(self.placed.mass_frames[0].position)
                .extend(top.y)
                .to_array()
                .map(f32::to_bits)
        };
        let entries = rows.len() as u32;
        rows.extend((0..CLIP_ENTRIES).map(entry));
        ClipMotion {
            drift: playback.drift,
            clip: playback.clip,
            stride: self.strides[number].xz(),
            duration,
            landing: (0..first_leg.len()).find(lands).unwrap_or(0) as f32 / samples,
            gaits: UVec3::from(
                self.stand_ins(number, duration).map(|clip| clip.map_or(NONE, |clip| clip as u32)),
            ),
            plants,
            start_way: way.xz().normalize_or(self.forward.xz()),
            samples: samples as u32,
            entries,
        }
    }

    fn plants(&self, number: usize, leg: &Limb) -> Vec<Range<f32>> {
        let animation = &self.placed.clips.animation;
        let bodies = self.placed.rig.chain(leg.upper);
        let is_of_leg = |bone: &str| {
            let bone = animation.character.skeleton.bone_index(bone);
            bone.is_ok_and(|bone| bodies.contains(&animation.carriers[bone]))
        };
        let foot = self.gaits[number].plants.iter().find(|foot| is_of_leg(&foot.bone));
        foot.map_or(Vec::new(), |foot| foot.times.clone())
    }

    /// The clips to play at rest, at a walk and at a run, for one who has been told to play this one.
    fn stand_ins(&self, number: usize, duration: f32) -> [Option<usize>; 3] {
        let [idle, walk, run] = self.usual;
        let (stride, own) = (self.strides[number], Some(number));
        if stride == Vec3::ZERO {
            let planted = |times: &[Range<f32>]| times.iter().map(|time| time.end - time.start).sum::<f32>();
            let stands =
                self.gaits[number].plants.iter().any(|foot| planted(&foot.times) > STANDING_SHARE * duration);
            return if stands || duration == 0.0 { [own, walk.or(run), run.or(walk)] } else { [None; 3] };
        }
        if stride.normalize().dot(self.forward) < AHEAD {
            return [idle, own, own];
        }
        let is_unlike = |&other: &usize| (self.stride_speed(other) / stride.length()).ln().abs() > 0.35;
        let others = || [walk, run].into_iter().flatten().filter(is_unlike);
        match others().find(|&other| self.stride_speed(other) < stride.length()) {
            Some(slower) => [idle, Some(slower), own],
            None => [idle, own, others().next_back().or(own)],
        }
    }
}

/// The seconds from a time in a loop until the next plant.
fn wait_for(plants: &[Range<f32>], time: f32, duration: f32) -> f32 {
    let wait = |plant: &Range<f32>| {
        if plant.contains(&time) { 0.0 } else { (plant.start - time).rem_euclid(duration) }
    };
    plants.iter().map(wait).fold(UNLIMITED, f32::min)
}
