//! The smallest cone and twist range that hold a joint's poses in some clips.

use std::f32::consts::{PI, TAU};

use glam::{Mat2, Mat3, Quat, Vec2, Vec3};

use crate::character::Character;
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;
use crate::rig::{Joint, JointAngles, Motion, PoseSampler, Rig};

/// Radians. A cone is never narrower, so that it stays an ellipse.
const NARROWEST: f32 = 2e-3;
/// Moving the cone's middle changes every swing a little, so it is found again this many times.
const CENTRINGS: usize = 3;
const ELLIPSE_ITERATIONS: usize = 300;
/// Enough to find the axis of a bend of 60°, and too few to be led astray by a joint that hardly moves.
const AXIS_ITERATIONS: usize = 64;

impl Rig {
    /// Gives some joints the smallest cone and twist range that hold the rest pose and every sampled pose of some
    /// clips, widened by `margin` radians. `clips` and `joints` are indices. A hinge becomes a narrow cone.
    pub fn fit_limits(
        &mut self,
        character: &Character,
        clips: &[usize],
        joints: &[usize],
        margin: f32,
    ) -> Result<()> {
        let poses = self.poses_to_hold(character, clips, joints, margin)?;
        for &index in joints {
            let joint = &mut self.joints[index];
            let turn = |pose: &Vec<Pose>| joint.relative(pose[joint.parent], pose[joint.child]).rotation;
            let turns: Vec<Quat> = poses.iter().map(turn).collect();
            fit_joint(joint, &turns, margin);
        }
        Ok(())
    }

    /// Checks the arguments, and returns the clips' sampled poses and the rest pose.
    pub(super) fn poses_to_hold(
        &self,
        character: &Character,
        clips: &[usize],
        joints: &[usize],
        margin: f32,
    ) -> Result<Vec<Vec<Pose>>> {
        self.validate()?;
        check_range("the margin in degrees", margin.to_degrees(), 0.0..=90.0)?;
        if clips.is_empty() || clips.iter().any(|&clip| clip >= character.clips.len()) {
            let count = character.clips.len();
            return Err(Error::input(format!("limits need one or more of the character's {count} clips")));
        }
        if let Some(joint) = joints.iter().find(|&&joint| joint >= self.joints.len()) {
            return Err(Error::input(format!("the rig has no joint {joint}")));
        }
        let sampler = PoseSampler::new(self, character)?;
        let sampled = clips.iter().flat_map(|&clip| sampler.samples(&character.clips[clip]));
        Ok(sampled.map(|(_, pose)| pose).chain([self.rest_pose()]).collect())
    }
}

/// `turns` are the child frame's rotations in the parent frame.
fn fit_joint(joint: &mut Joint, turns: &[Quat], margin: f32) {
    // A slider's axes are its parent frame's, which must then stay as they are.
    let slides = joint.settings.linear != [Motion::Locked; 3];
    let is_hinge = joint
        .settings
        .swing
        .iter()
        .all(|motion| motion.half_range() < joint.settings.twist.half_range() / 2.0);
    let on_child = if is_hinge && !slides { toward_hinge_axis(turns) } else { Quat::IDENTITY };
    let seen_from = |on_parent: Quat| -> Vec<JointAngles> {
        turns.iter().map(|&turn| JointAngles::of(on_parent.conjugate() * turn * on_child, 0.0)).collect()
    };
    let swings =
        |on_parent: Quat| -> Vec<Vec2> { seen_from(on_parent).iter().map(|angles| angles.swing).collect() };

    let mut on_parent = Quat::IDENTITY;
    if !slides {
        let mean: Vec3 = turns.iter().map(|&turn| turn * on_child * Vec3::X).sum();
        on_parent = Quat::from_rotation_arc(Vec3::X, mean.normalize_or(Vec3::X));
        for _ in 0..CENTRINGS {
            let Ellipse { centre, tilt, .. } = Ellipse::enclosing(&swings(on_parent));
            let shift = Quat::from_scaled_axis(Vec3::new(0.0, centre.x, centre.y));
            on_parent = (on_parent * shift * Quat::from_rotation_x(tilt)).normalize();
        }
    }
    let swings = swings(on_parent);
    let radii = Ellipse::enclosing(&swings).radii;
    let needed = swings.iter().map(|&swing| (swing / radii).length()).fold(0.0, f32::max);
    let radii = (radii * needed + margin).clamp(Vec2::splat(NARROWEST), Vec2::splat(PI));
    let [least, most] = shortest_arc(seen_from(on_parent).iter().map(|angles| angles.twist).collect());

    let settings = &mut joint.settings;
    settings.swing = radii.to_array().map(Motion::Limited);
    settings.twist = Motion::Limited((0.5 * (most - least) + margin).min(PI));
    settings.twist_centre = 0.5 * (least + most);
    let [on_parent, on_child] = [on_parent, on_child].map(|turn| Pose::new(Vec3::ZERO, turn));
    // The drives go on pulling toward the same pose.
    if settings.angular_drive.per_axis().iter().any(|drive| drive.is_on()) {
        settings.target = on_parent.inverse() * settings.target * on_child;
        settings.target_spin = on_parent.rotation.conjugate() * settings.target_spin;
    }
    (joint.parent_frame, joint.child_frame) = (joint.parent_frame * on_parent, joint.child_frame * on_child);
}

/// Turns X to the child's axis that the poses move least: their mean rotation matrix's first singular vector.
fn toward_hinge_axis(turns: &[Quat]) -> Quat {
    let sum: Mat3 = turns.iter().map(|&turn| Mat3::from_quat(turn)).sum();
    let squared = sum.transpose() * sum;
    let axis = (0..AXIS_ITERATIONS).fold(Vec3::X, |axis, _| (squared * axis).normalize_or(axis));
    Quat::from_rotation_arc(Vec3::X, axis)
}

/// The ends of the shortest arc that holds some angles, each within half a turn of 0.
fn shortest_arc(mut angles: Vec<f32>) -> [f32; 2] {
    angles.sort_by(f32::total_cmp);
    let whole = [angles[0], angles[angles.len() - 1]];
    let across_the_seam = angles.windows(2).map(|pair| [pair[1], pair[0] + TAU]);
    across_the_seam.fold(whole, |best, arc| if arc[1] - arc[0] < best[1] - best[0] { arc } else { best })
}

struct Ellipse {
    centre: Vec2,
    /// Of the first radius, within 45° of the first axis.
    tilt: f32,
    radii: Vec2,
}

impl Ellipse {
    /// Near enough the one of least area, by Khachiyan's method: weight moves to the farthest point each time.
    fn enclosing(points: &[Vec2]) -> Self {
        let outer = |v: Vec2| Mat2::from_cols(v * v.x, v * v.y);
        let share = (points.len() as f32).recip();
        let mut centre = points.iter().sum::<Vec2>() * share;
        let mut covariance = points.iter().map(|&point| outer(point - centre)).sum::<Mat2>() * share;
        let padded = |covariance: Mat2| covariance + Mat2::IDENTITY * (0.5 * NARROWEST * NARROWEST);
        for _ in 0..ELLIPSE_ITERATIONS {
            let inverse = padded(covariance).inverse();
            let distances = points.iter().map(|&point| point - centre).map(|at| (at.dot(inverse * at), at));
            let farthest = distances.max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((distance, offset)) = farthest.filter(|found| found.0 > 2.0) else { break };
            let step = (distance - 2.0) / (3.0 * distance);
            centre += step * offset;
            covariance = (covariance + outer(offset) * step) * (1.0 - step);
        }
        let covariance = padded(covariance);
        let tilt = 0.5 * (2.0 * covariance.x_axis.y / (covariance.x_axis.x - covariance.y_axis.y)).atan();
        let axis = Vec2::from_angle(if tilt.is_finite() { tilt } else { 0.0 });
        let radius = |along: Vec2| (2.0 * along.dot(covariance * along)).sqrt().max(NARROWEST);
        Self { centre, tilt: axis.to_angle(), radii: Vec2::new(radius(axis), radius(axis.perp())) }
    }
}
