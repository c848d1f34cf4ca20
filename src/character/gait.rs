//! How a clip covers ground: how fast, and when each foot is planted.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use super::anatomy::Anatomy;
use super::feet::Foot;
use super::{Character, Clip};

const SAMPLE_RATE: f32 = 60.0;
/// Samples of one clip, and bones in all the samples of a character's clips.
const MAX_SAMPLES: usize = 4096;
const MAX_BONE_POSES: usize = 1 << 24;
/// A foot is on the ground in this lowest fraction of its own rise, or within the second of the character's height.
const TOUCHING: [f32; 2] = [0.25, 0.012];
/// A foot that stays this fraction of the character's height above another never touches it.
const LIFTED: f32 = 0.08;
/// A planted foot slips by less than this fraction of the stride speed, or of a slow walk's.
const SLIP: f32 = 0.4;

/// How a clip covers ground.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// The speed over the ground at which planted feet stay put, in m/s.
    pub stride_speed: f32,
    /// The speed at which the clip itself carries the character, in m/s. It is 0 for one that plays in place.
    pub travel_speed: f32,
    /// For each foot.
    pub plants: Vec<FootPlants>,
    /// The direction of its stride.
    pub(crate) way: Vec3,
}

/// When one foot is planted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootPlants {
    /// The name of its bone.
    pub bone: String,
    /// In seconds.
    pub times: Vec<Range<f32>>,
}

impl Character {
    /// The gait of each clip.
    pub fn gaits(&self) -> Vec<Gait> {
        let anatomy = super::checked_rest(self).ok().and_then(|_| Anatomy::at_rest(self));
        let Some(anatomy) = anatomy else {
            return vec![Gait::default(); self.clips.len()];
        };
        let feet = Foot::all_of(&anatomy, &self.skeleton.rest_in_model_space());
        let most =
            (MAX_BONE_POSES / (self.skeleton.bones.len() * self.clips.len()).max(1)).clamp(1, MAX_SAMPLES);
        self.clips.iter().map(|clip| self.gait(clip, &anatomy, &feet, most)).collect()
    }

    fn gait(&self, clip: &Clip, anatomy: &Anatomy, feet: &[Foot], most: usize) -> Gait {
        let (duration, height) = (clip.duration(), anatomy.tree.height);
        if duration <= 0.0 {
            return Gait::default();
        }
        let count = ((duration * SAMPLE_RATE).ceil() as usize).min(most);
        let interval = duration / count as f32;
        let pose =
            |time: f32| -> Vec<Affine3A> { self.skeleton.to_model_space(&clip.sample(&self.skeleton, time)) };
        let soles_at = |sample: usize| {
            let bones = pose(sample as f32 * interval);
            feet.iter().map(|foot| foot.sole_in(&bones)).collect()
        };
        let soles: Vec<Vec<[Vec3; 2]>> = (0..=count).map(soles_at).collect();
        let floor = soles.iter().flatten().flatten().map(|point| point.y).fold(f32::MAX, f32::min);
        let ceiling = |foot: usize| {
            let heights = soles.iter().map(|all| all[foot][0].y.min(all[foot][1].y));
            let (low, high) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
            (low + (TOUCHING[0] * (high - low)).max(TOUCHING[1] * height)).min(floor + LIFTED * height)
        };
        let ceilings: Vec<f32> = (0..feet.len()).map(ceiling).collect();
        // The level velocity of the foot's lower end between two samples, if that is on the ground.
        let contact = |foot: usize, sample: usize| {
            let [before, after] = [soles[sample][foot], soles[sample + 1][foot]];
            let top = |end: usize| before[end].y.max(after[end].y);
            let end = usize::from(top(1) < top(0));
            (top(end) < ceilings[foot]).then(|| (after[end] - before[end]).with_y(0.0) / interval)
        };
        let contacts: Vec<Vec<Option<Vec3>>> =
            (0..feet.len()).map(|foot| (0..count).map(|sample| contact(foot, sample)).collect()).collect();
        let ground = ground_velocity(contacts.iter().flatten().flatten().copied().collect());

        let [start, end] = [0.0, duration].map(|time| Vec3::from(pose(time)[anatomy.tree.root].translation));
        let travel = (end - start).with_y(0.0) / duration;
        let stride_speed = (travel - ground).length();
        let slip = SLIP * stride_speed.max(0.5 * height.sqrt());
        let plants = |(foot, contacts): (&Foot, &Vec<Option<Vec3>>)| {
            let is_planted =
                contacts.iter().map(|velocity| velocity.is_some_and(|own| own.distance(ground) < slip));
            FootPlants {
                bone: self.skeleton.bones[foot.bone].name.clone(),
                times: spans(is_planted, interval),
            }
        };
        Gait {
            stride_speed,
            travel_speed: travel.length(),
            way: (travel - ground).normalize_or_zero(),
            plants: feet.iter().zip(&contacts).map(plants).collect(),
        }
    }
}

/// The median, which a foot that skims the ground as it swings does not change.
fn ground_velocity(mut velocities: Vec<Vec3>) -> Vec3 {
    let mut median = |axis: usize| {
        velocities.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        velocities.get(velocities.len() / 2).map_or(0.0, |velocity| velocity[axis])
    };
    Vec3::new(median(0), 0.0, median(2))
}

/// Runs of at least two intervals. A gap of one or two does not end a run.
fn spans(is_planted: impl Iterator<Item = bool>, interval: f32) -> Vec<Range<f32>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (sample, _) in is_planted.enumerate().filter(|&(_, is_planted)| is_planted) {
        match runs.last_mut() {
            Some(run) if sample <= run.end + 2 => run.end = sample + 1,
            _ => runs.push(sample..sample + 1),
        }
    }
    let timed = |run: Range<usize>| run.start as f32 * interval..run.end as f32 * interval;
    runs.into_iter().filter(|run| run.len() > 1).map(timed).collect()
}
