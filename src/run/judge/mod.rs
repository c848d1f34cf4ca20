//! Scores any engine's poses of the reference humanoid, on the CPU. `docs/benchmarking.md` defines the figures.

mod overlap;

use std::path::Path;

use glam::{DQuat, DVec3, Quat, Vec3};
use serde::Serialize;

use self::overlap::Capsule;
use crate::export::PoseReader;
use crate::geometry::{Pose, Shape};
use crate::io::{Error, Result, check_range};
use crate::rig::{Joint, Rig};
use crate::sim::{ErrorFigures, SpeedFigures};

/// An engine's rotations may drift from unit length by this much. More means that the numbers are something else.
const UNIT_TOLERANCE: f64 = 0.01;
/// Metres from the origin. Beyond it a run has blown up, and squares of distances would overflow.
const FARTHEST: f64 = 1e15;

/// How good the physics of a run was. Percentiles are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// The distance between a joint's anchors.
    pub gap_mm: ErrorFigures,
    /// The angle past a joint's limits.
    pub limit_deg: ErrorFigures,
    /// A body's deepest overlap with the ground, or with a body that it has no joint with.
    pub overlap_mm: ErrorFigures,
    /// The speeds of the bodies' centres between the last two frames.
    pub end_speed_mm_s: SpeedFigures,
    /// The mean height of the ragdolls' centres of mass in the last frame.
    pub end_height_m: f64,
}

/// What a [`Judge`] made of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Whether every pose is finite.
    pub finite: bool,
    /// Frames in the run.
    pub frames: usize,
    /// Ragdolls in each.
    pub ragdolls: usize,
    /// None unless the run is finite.
    #[serde(flatten)]
    pub scores: Option<Scores>,
    /// Names the first pose that is not finite.
    pub warnings: Vec<String>,
}

/// Scores a run of [`Rig::reference`] on the plane y = 0, a frame at a time, from its poses alone.
#[derive(Debug)]
pub struct Judge {
    rig: Rig,
    interval: f64,
    so_far: Judgement,
    /// Of the bodies, in the last frame but one and the last.
    centres: [Vec<DVec3>; 2],
}

#[derive(Clone, Copy)]
struct Bone {
    position: DVec3,
    rotation: Quat,
}

/// Scores a NumPy file of floats `[frames, ragdolls, 16, 7]` whose frames are `interval` seconds apart.
pub fn judge(poses: &Path, interval: f64) -> Result<Judgement> {
    let (mut judge, mut reader) = (Judge::new(interval)?, PoseReader::open(poses)?);
    let ([frames, ragdolls, bodies], wanted) = (reader.shape(), judge.rig.bodies.len());
    if bodies != wanted {
        let cause = format!("its ragdolls have {bodies} bodies, and the reference humanoid has {wanted}");
        return Err(Error::input(cause).in_file(poses));
    }
    for _ in 0..frames {
        let mut frame: Vec<[f64; 7]> = Vec::new();
        (0..ragdolls).try_for_each(|_| reader.next_row().map(|row| frame.extend(row)))?;
        judge.add_frame(&frame).map_err(|error| error.in_file(poses))?;
    }
    judge.finish().map_err(|error| error.in_file(poses))
}

impl Judge {
    /// For frames that are `interval` seconds apart.
    pub fn new(interval: f64) -> Result<Self> {
        check_range("the interval between frames", interval, 1e-6..=1e6)?;
        let scores = Some(Scores::default());
        let so_far = Judgement { finite: true, frames: 0, ragdolls: 0, scores, warnings: Vec::new() };
        Ok(Self { rig: Rig::reference(), interval, so_far, centres: Default::default() })
    }

    /// Takes the world position and rotation (xyzw) of every bone, one ragdoll after another.
    pub fn add_frame(&mut self, poses: &[[f64; 7]]) -> Result<()> {
        let (frame, each) = (self.so_far.frames, self.rig.bodies.len());
        let in_frame = |error: Error| error.at(format!("frame {frame}"));
        let ragdolls = if frame == 0 { poses.len().div_ceil(each).max(1) } else { self.so_far.ragdolls };
        if poses.len() != ragdolls * each {
            let cause =
                format!("it has {} poses, and needs {}: {each} a ragdoll", poses.len(), ragdolls * each);
            return Err(in_frame(Error::input(cause)));
        }
        let has_blown_up = |pose: &[f64; 7]| !pose.iter().all(|number| number.abs() < FARTHEST);
        if let Some(index) = poses.iter().position(has_blown_up).filter(|_| self.so_far.finite) {
            let warning = format!("frame {frame}: {}: its pose is not finite", self.name_of(index));
            (self.so_far.finite, self.so_far.scores, self.so_far.warnings) = (false, None, vec![warning]);
        }
        if let Some(before) = self.so_far.scores {
            self.so_far.scores = Some(self.score_frame(poses, before).map_err(in_frame)?);
        }
        (self.so_far.frames, self.so_far.ragdolls) = (frame + 1, ragdolls);
        Ok(())
    }

    /// Fails if there were under two frames.
    pub fn finish(mut self) -> Result<Judgement> {
        if self.so_far.frames < 2 {
            let cause = format!("the end speed needs 2 frames, and the run has {}", self.so_far.frames);
            return Err(Error::input(cause));
        }
        if let Some(scores) = &mut self.so_far.scores {
            let [before, last] = &self.centres;
            let speed = |(from, &to): (&DVec3, &DVec3)| 1e3 * from.distance(to) / self.interval;
            let mut speeds: Vec<f64> = before.iter().zip(last).map(speed).collect();
            scores.end_speed_mm_s =
                SpeedFigures { median: percentile(&mut speeds, 0.5), p99: percentile(&mut speeds, 0.99) };
            let masses = self.rig.bodies.iter().map(|body| f64::from(body.mass)).cycle();
            let moment: f64 = last.iter().zip(masses).map(|(centre, mass)| centre.y * mass).sum();
            scores.end_height_m = moment / (f64::from(self.rig.mass()) * self.so_far.ragdolls as f64);
        }
        Ok(self.so_far)
    }

    fn score_frame(&mut self, poses: &[[f64; 7]], before: Scores) -> Result<Scores> {
        let bones = poses.iter().enumerate().map(|(index, pose)| self.bone(index, pose));
        let bones: Vec<Bone> = bones.collect::<Result<_>>()?;
        let joints = bones
            .chunks_exact(self.rig.bodies.len())
            .flat_map(|ragdoll| self.rig.joints.iter().map(|joint| joint_errors(joint, ragdoll)));
        let (gaps, excesses) = joints.unzip();
        let capsules = self.capsules(&bones);
        let scores = Scores {
            gap_mm: extended(before.gap_mm, gaps, 1e3),
            limit_deg: extended(before.limit_deg, excesses, 1f64.to_degrees()),
            overlap_mm: extended(before.overlap_mm, overlap::depths(&capsules)?, 1e3),
            ..before
        };
        self.centres.swap(0, 1);
        self.centres[1] = capsules.iter().map(|capsule| capsule.centre).collect();
        Ok(scores)
    }

    fn bone(&self, index: usize, pose: &[f64; 7]) -> Result<Bone> {
        let rotation = DQuat::from_slice(&pose[3..]);
        if (rotation.length() - 1.0).abs() <= UNIT_TOLERANCE {
            return Ok(Bone { position: DVec3::from_slice(pose), rotation: rotation.normalize().as_quat() });
        }
        let cause = if *pose == [0.0; 7] {
            "its pose is all zeros, as an absent ragdoll's is; each must be in every frame".into()
        } else {
            format!(
                "its last four numbers must be a unit quaternion, and have length {:.3}",
                rotation.length()
            )
        };
        Err(Error::input(cause).at(self.name_of(index)))
    }

    fn capsules(&self, bones: &[Bone]) -> Vec<Capsule> {
        let capsule = |(index, bone): (usize, &Bone)| {
            let body = index % self.rig.bodies.len();
            let collider = &self.rig.bodies[body].colliders[0];
            let Shape::Capsule { half_length, radius } = collider.shape else {
                unreachable!("the reference humanoid is all capsules");
            };
            let joint = self.rig.joints.iter().find(|joint| joint.child == body);
            Capsule {
                centre: bone.position + (bone.rotation * collider.pose.position).as_dvec3(),
                half_axis: bone.rotation * (collider.pose.rotation * Vec3::X) * half_length,
                radius,
                parent: joint.map(|joint| index - body + joint.parent),
            }
        };
        bones.iter().enumerate().map(capsule).collect()
    }

    fn name_of(&self, index: usize) -> String {
        let each = self.rig.bodies.len();
        format!("ragdoll {}, bone {}", index / each, self.rig.bodies[index % each].bone)
    }
}

/// In metres and radians. The parent is the origin, so that they are as exact far from the world's as near it.
fn joint_errors(joint: &Joint, ragdoll: &[Bone]) -> (f64, f64) {
    let origin = ragdoll[joint.parent].position;
    let [parent, child] = [ragdoll[joint.parent], ragdoll[joint.child]]
        .map(|bone| Pose::new((bone.position - origin).as_vec3(), bone.rotation));
    (joint.stretch(parent, child).into(), joint.excess(parent, child).into())
}

/// The figures of a run that goes on for one more frame, which has these errors.
fn extended(before: ErrorFigures, mut errors: Vec<f64>, unit: f64) -> ErrorFigures {
    let [end_p99, worst] = [0.99, 1.0].map(|share| unit * percentile(&mut errors, share));
    ErrorFigures { worst_p99: before.worst_p99.max(end_p99), worst: before.worst.max(worst), end_p99 }
}

/// Interpolates between the two nearest values, as NumPy does.
fn percentile(values: &mut [f64], share: f64) -> f64 {
    let rank = share * (values.len() - 1) as f64;
    let (_, &mut below, higher) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
    let above = higher.iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * rank.fract()
}
