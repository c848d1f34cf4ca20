//! Poses outside limits, and joints that allow nothing.

use super::{Problem, ProblemKind, length};
use crate::character::Character;
use crate::geometry::Pose;
use crate::rig::{Joint, Motion, PoseSampler, Rig};

/// Degrees outside a limit that are rounding.
const REST_SLACK: f32 = 0.1;
/// The same for anchors, as a fraction of the rig's size.
const STRETCH_SLACK: f32 = 5e-4;
/// Degrees outside a limit that nobody sees corrected when a body goes limp.
const CLIP_SLACK: f32 = 2.0;
const HINGE_PLANE: &str = "hinge plane";

pub(super) fn in_pose<'a>(rig: &'a Rig, pose: &'a [Pose]) -> impl Iterator<Item = Problem> + 'a {
    let slack = STRETCH_SLACK * rig.size();
    rig.joints.iter().enumerate().filter_map(move |(index, joint)| {
        let (parent, child) = (pose[joint.parent], pose[joint.child]);
        let (degrees, limit) = worst_limit_error(joint, pose);
        let above = &rig.bodies[joint.parent].bone;
        let message = if degrees > REST_SLACK {
            format!(
                "the rest pose is {degrees:.1}° outside the {limit} of its joint to `{above}`, so it moves as \
                 soon as it is simulated; widen the limit, or turn the joint's parent frame"
            )
        } else if joint.linear_error(parent, child) > slack {
            format!(
                "the two frames of its joint to `{above}` are {} farther apart at rest than the joint allows, \
                 so it jumps as soon as it is simulated; move them together",
                length(joint.linear_error(parent, child))
            )
        } else {
            return None;
        };
        Some(Problem::of_joint(rig, ProblemKind::RestOutsideLimit, index, message))
    })
}

/// The largest limit error in degrees, and the name of that limit.
fn worst_limit_error(joint: &Joint, pose: &[Pose]) -> (f32, &'static str) {
    let [twist, swing] = joint.settings.limit_errors(joint.angles(pose[joint.parent], pose[joint.child]));
    let name = match (twist > swing, joint.settings.swing == [Motion::Locked; 2]) {
        (true, true) => "hinge range",
        (false, true) => HINGE_PLANE,
        (true, false) => "twist limit",
        (false, false) => "swing limit",
    };
    (twist.max(swing).to_degrees(), name)
}

/// Where in the clips a joint is farthest out.
#[derive(Clone, Copy, Default)]
struct Worst<'a> {
    degrees: f32,
    limit: &'a str,
    clip: &'a str,
    time: f32,
}

/// One problem for each joint, however many clips break it.
pub(super) fn in_clips(rig: &Rig, character: &Character) -> Vec<Problem> {
    let Ok(sampler) = PoseSampler::new(rig, character) else { return Vec::new() };
    let mut broken: Vec<Vec<Worst<'_>>> = vec![Vec::new(); rig.joints.len()];
    for clip in &character.clips {
        let mut worst = vec![Worst::default(); rig.joints.len()];
        for (time, pose) in sampler.samples(clip) {
            for (joint, worst) in rig.joints.iter().zip(&mut worst) {
                let (degrees, limit) = worst_limit_error(joint, &pose);
                if degrees > worst.degrees {
                    *worst = Worst { degrees, limit, clip: &clip.name, time };
                }
            }
        }
        let outside = broken.iter_mut().zip(worst).filter(|entry| entry.1.degrees > CLIP_SLACK);
        outside.for_each(|(clips, worst)| clips.push(worst));
    }
    let problem = |(joint, clips): (usize, &Vec<Worst<'_>>)| {
        let Worst { degrees, limit, clip, time } =
            clips.iter().max_by(|a, b| a.degrees.total_cmp(&b.degrees))?;
        let others = match clips.len() - 1 {
            0 => String::new(),
            1 => ", and 1 other clip leaves its limits".into(),
            more => format!(", and {more} other clips leave its limits"),
        };
        let cure = match *limit {
            HINGE_PLANE => "only `throng rig --limits-from --narrow` avoids, by making the hinge a cone",
            _ => "`throng rig --limits-from` avoids by widening the limit",
        };
        let message = format!(
            "clip `{clip}` is {degrees:.0}° outside its {limit} at {time:.2} s{others}; a ragdoll that goes limp \
             there is eased back, which {cure}"
        );
        Some(Problem::of_joint(rig, ProblemKind::ClipOutsideLimit, joint, message))
    };
    broken.iter().enumerate().filter_map(problem).collect()
}

pub(super) fn locked(rig: &Rig) -> impl Iterator<Item = Problem> + '_ {
    rig.joints.iter().enumerate().filter_map(|(index, joint)| {
        let settings = &joint.settings;
        let can_break = settings.break_force.or(settings.break_torque).is_some();
        (!can_break && settings.is_weld()).then(|| {
            let message = format!(
                "its joint is locked on all axes, which costs a body and is never quite rigid; give it a range, \
                 or move its colliders to `{}` and delete it",
                rig.bodies[joint.parent].bone
            );
            Problem::of_joint(rig, ProblemKind::LockedJoint, index, message)
        })
    })
}
