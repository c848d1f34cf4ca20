//! Accumulates the scores, a frame at a time.

use std::collections::VecDeque;
use std::thread;

use glam::{DQuat, DVec3, Quat, Vec3};
use serde::Serialize;

use super::overlap::{self, Capsule};
use crate::error::{Error, Result, check_range};
use crate::geometry::{Pose, Shape};
use crate::rig::{Joint, Rig};
use crate::sim::{ErrorFigures, SpeedFigures, WorldSettings};

/// An engine's rotations may drift from unit length by this much. More means that the numbers are something else.
const UNIT_TOLERANCE: f64 = 0.01;
/// Metres from the origin. Beyond it a run has blown up, and squares of distances would overflow.
const FARTHEST: f64 = 1e15;
/// The seconds that the end speed is measured over, as in a run.
const SPEED_WINDOW: f64 = 0.1;
/// The longest interval that counts as one step of a workload, in steps. It allows for 1/60 typed as 0.017.
const ONE_STEP: f64 = 1.05;
const NOT_EVERY_STEP: &str = "the poses are not of every step, so `worst` and `worst_p99` miss the peaks between \
    frames and cannot be compared with those of `run` or `bench`; record every step, as `--pose-every 1` does";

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
    /// The speeds of the bodies' centres over the last 0.1 s, to the nearest whole frame.
    pub end_speed_mm_s: SpeedFigures,
    /// The mean height of the ragdolls' centres of mass in the last frame.
    pub end_height_m: f64,
}

/// The result of a [`Judge`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Whether every pose is finite.
    pub finite: bool,
    /// Frames in the run.
    pub frames: usize,
    /// Ragdolls in each frame.
    pub ragdolls: usize,
    /// Seconds between the frames.
    pub interval_s: f64,
    /// Whether there is a frame for every step. If not, the worst figures may be too low.
    pub every_step: bool,
    /// None unless the run is finite.
    #[serde(flatten)]
    pub scores: Option<Scores>,
    /// Names the first pose that is not finite, or says that steps are missing.
    pub warnings: Vec<String>,
}

/// Scores a run of [`Rig::reference`] on the plane y = 0, a frame at a time, from its poses alone.
#[derive(Debug)]
pub struct Judge {
    pub(super) rig: Rig,
    pub(super) judgement: Judgement,
    /// The bodies' centres in the frames that the end speed spans.
    centres: VecDeque<Vec<DVec3>>,
}

#[derive(Clone, Copy)]
struct Bone {
    position: DVec3,
    rotation: Quat,
}

/// What one frame adds to the scores.
struct Frame {
    /// Gap, limit and overlap.
    errors: [ErrorFigures; 3],
    centres: Vec<DVec3>,
}

impl Judge {
    /// For frames that are `interval` seconds apart.
    pub fn new(interval: f64) -> Result<Self> {
        check_range("the interval between frames", interval, 1e-6..=1e6)?;
        let judgement = Judgement {
            finite: true,
            frames: 0,
            ragdolls: 0,
            interval_s: interval,
            every_step: (interval * f64::from(WorldSettings::default().step_hz)) < ONE_STEP,
            scores: Some(Scores::default()),
            warnings: Vec::new(),
        };
        Ok(Self { rig: Rig::reference(), judgement, centres: VecDeque::new() })
    }

    /// Takes the world position and rotation (xyzw) of every bone, one ragdoll after another.
    pub fn add_frame(&mut self, poses: &[[f64; 7]]) -> Result<()> {
        self.add(poses, self.measure(poses))
    }

    /// The same for several frames in order, which are measured on all cores.
    pub fn add_frames(&mut self, frames: &[Vec<[f64; 7]>]) -> Result<()> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let measure =
            |some: &[Vec<[f64; 7]>]| some.iter().map(|poses| self.measure(poses)).collect::<Vec<_>>();
        let measured: Vec<_> = thread::scope(|scope| {
            let shares = frames.chunks(frames.len().div_ceil(cores).max(1));
            let threads: Vec<_> = shares.map(|some| scope.spawn(move || measure(some))).collect();
            threads.into_iter().flat_map(|thread| thread.join().expect("measuring does not panic")).collect()
        });
        frames.iter().zip(measured).try_for_each(|(poses, frame)| self.add(poses, frame))
    }

    /// Fails if there were under two frames.
    pub fn finish(mut self) -> Result<Judgement> {
        if self.judgement.frames < 2 {
            let cause = format!("the end speed needs 2 frames, and the run has {}", self.judgement.frames);
            return Err(Error::input(cause));
        }
        let Some(scores) = &mut self.judgement.scores else { return Ok(self.judgement) };
        let intervals = self.centres.len() - 1;
        let (before, last) = (&self.centres[0], &self.centres[intervals]);
        let seconds = intervals as f64 * self.judgement.interval_s;
        let speed = |(from, &to): (&DVec3, &DVec3)| 1e3 * from.distance(to) / seconds;
        let mut speeds: Vec<f64> = before.iter().zip(last).map(speed).collect();
        scores.end_speed_mm_s =
            SpeedFigures { median: percentile(&mut speeds, 0.5), p99: percentile(&mut speeds, 0.99) };
        let masses = self.rig.bodies.iter().map(|body| f64::from(body.mass)).cycle();
        let moment: f64 = last.iter().zip(masses).map(|(centre, mass)| centre.y * mass).sum();
        scores.end_height_m = moment / (f64::from(self.rig.mass()) * self.judgement.ragdolls as f64);
        if !self.judgement.every_step {
            self.judgement.warnings.push(NOT_EVERY_STEP.into());
        }
        Ok(self.judgement)
    }

    fn add(&mut self, poses: &[[f64; 7]], measured: Option<Result<Frame>>) -> Result<()> {
        let (frame, each) = (self.judgement.frames, self.rig.bodies.len());
        let in_frame = |error: Error| error.at(format!("frame {frame}"));
        let ragdolls = if frame == 0 { poses.len().div_ceil(each).max(1) } else { self.judgement.ragdolls };
        if poses.len() != ragdolls * each {
            let cause =
                format!("it has {} poses, and needs {}: {each} a ragdoll", poses.len(), ragdolls * each);
            return Err(in_frame(Error::input(cause)));
        }
        if let Some(index) = poses.iter().position(has_blown_up).filter(|_| self.judgement.finite) {
            let warning = format!("frame {frame}: {}: its pose is not finite", self.name_of(index));
            (self.judgement.finite, self.judgement.scores) = (false, None);
            self.judgement.warnings.push(warning);
        }
        if let Some((scores, measured)) = self.judgement.scores.as_mut().zip(measured) {
            let Frame { errors, centres } = measured.map_err(in_frame)?;
            let kinds = [&mut scores.gap_mm, &mut scores.limit_deg, &mut scores.overlap_mm];
            for (all, now) in kinds.into_iter().zip(errors) {
                (all.worst_p99, all.worst) = (all.worst_p99.max(now.worst_p99), all.worst.max(now.worst));
                all.end_p99 = now.end_p99;
            }
            let intervals = (SPEED_WINDOW / self.judgement.interval_s).round().max(1.0) as usize;
            if self.centres.len() > intervals {
                self.centres.pop_front();
            }
            self.centres.push_back(centres);
        }
        (self.judgement.frames, self.judgement.ragdolls) = (frame + 1, ragdolls);
        Ok(())
    }

    /// None if the frame is not whole ragdolls, or if the run has blown up.
    fn measure(&self, poses: &[[f64; 7]]) -> Option<Result<Frame>> {
        let is_whole = !poses.is_empty() && poses.len().is_multiple_of(self.rig.bodies.len());
        (is_whole && self.judgement.finite && !poses.iter().any(has_blown_up)).then(|| {
            let bones = poses.iter().enumerate().map(|(index, pose)| self.bone(index, pose));
            let bones: Vec<Bone> = bones.collect::<Result<_>>()?;
            let joints = bones
                .chunks_exact(self.rig.bodies.len())
                .flat_map(|ragdoll| self.rig.joints.iter().map(|joint| joint_errors(joint, ragdoll)));
            let (gaps, excesses) = joints.unzip();
            let capsules = self.capsules(&bones);
            let depths = overlap::depths(&capsules)?;
            Ok(Frame {
                errors: [figures(gaps, 1e3), figures(excesses, 1f64.to_degrees()), figures(depths, 1e3)],
                centres: capsules.iter().map(|capsule| capsule.centre).collect(),
            })
        })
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
    (joint.linear_error(parent, child).into(), joint.angular_error(parent, child).into())
}

fn has_blown_up(pose: &[f64; 7]) -> bool {
    !pose.iter().all(|number| number.abs() < FARTHEST)
}

/// The error figures of a single frame.
fn figures(mut errors: Vec<f64>, unit: f64) -> ErrorFigures {
    let [end_p99, worst] = [0.99, 1.0].map(|share| unit * percentile(&mut errors, share));
    ErrorFigures { worst_p99: end_p99, worst, end_p99 }
}

/// Interpolates between the two nearest values, as NumPy does.
fn percentile(values: &mut [f64], share: f64) -> f64 {
    let rank = share * (values.len() - 1) as f64;
    let (_, &mut below, higher) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
    let above = higher.iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * rank.fract()
}
