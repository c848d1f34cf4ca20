//! Checks a rig for problems, by inspection and by simulating it.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec3};
use serde::Serialize;

use crate::character::Character;
use crate::error::Result;
use crate::geometry::Pose;
use crate::geometry::random::uniform;
use crate::gpu::Gpu;
use crate::rig::{FitOptions, FitScore, Joint, PoseSampler, Problem, ProblemKind, Rig, Severity, length};
use crate::sim::{BodyState, RagdollState, RigId, Spawn, World, WorldBuilder, WorldSettings};

const DROPS: usize = 32;
/// Seconds in which a dropped ragdoll must fall asleep.
const SETTLING_SECONDS: u32 = 20;
/// A floating body has moved if it shifts by this share of the rig's size, or turns by `TURNED` radians.
const MOVED: f32 = 1e-3;
const TURNED: f32 = 0.01;
/// The bounds of a good fit.
const MIN_COVERAGE: f32 = 0.9;
const MAX_EXCESS: f32 = 0.1;

/// What `throng rig` and `throng check` say about a rig. It serialises to the object that `--json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RigReport {
    /// The number of bodies.
    pub bodies: usize,
    /// The number of joints.
    pub joints: usize,
    /// The total mass.
    pub mass_kg: f32,
    /// The height of the skin at rest, or of the colliders if there is no skin.
    pub height_m: f32,
    /// See [`FitScore`](crate::rig::FitScore). There is none without a skin.
    pub coverage: Option<f32>,
    /// See [`FitScore`](crate::rig::FitScore). There is none without a skin.
    pub excess: Option<f32>,
    /// Errors come first.
    pub problems: Vec<Problem>,
    /// Whether the rig was run as well.
    pub simulated: bool,
}

impl RigReport {
    /// Makes the checks that need no GPU. `options` choose the meshes that the colliders are compared with.
    pub fn new(rig: &Rig, character: &Character, options: &FitOptions) -> Result<Self> {
        rig.validate()?;
        let score = rig.fit_score(character, options)?;
        let [low, high] = rig.bounds();
        Ok(Self {
            bodies: rig.bodies.len(),
            joints: rig.joints.len(),
            mass_kg: rig.mass(),
            height_m: score.map_or(high.y - low.y, |score| score.height),
            coverage: score.map(|score| score.coverage),
            excess: score.map(|score| score.excess),
            problems: rig
                .problems(Some(character))
                .into_iter()
                .chain(score.and_then(|score| loose_fit(rig, score)))
                .collect(),
            simulated: false,
        })
    }

    /// Whether no problem is an error.
    pub fn passed(&self) -> bool {
        self.problems.iter().all(|problem| problem.severity != Severity::Error)
    }
}

fn loose_fit(rig: &Rig, FitScore { coverage, excess, .. }: FitScore) -> Option<Problem> {
    let message = format!(
        "a loose fit: the colliders cover {:.0}% of the skin, and {:.0}% of their surface is outside it; add \
         bodies, resize the colliders or try another kind",
        100.0 * coverage,
        100.0 * excess
    );
    (coverage < MIN_COVERAGE || excess > MAX_EXCESS)
        .then(|| Problem::of_bodies(rig, ProblemKind::LooseFit, &[0], message))
}

/// Inspects a rig, floats it with no gravity, and drops it from poses of the character's clips.
pub fn check(gpu: &Gpu, rig: &Rig, character: &Character) -> Result<RigReport> {
    check_dressed(gpu, rig, rig, character)
}

/// Inspects a rig, and simulates it as `dressed`, which has its accessories too. Nobody can edit those, so a problem of
/// theirs is pinned on no body.
pub(crate) fn check_dressed(
    gpu: &Gpu,
    bare: &Rig,
    dressed: &Rig,
    character: &Character,
) -> Result<RigReport> {
    let mut report = RigReport::new(bare, character, &FitOptions::default())?;
    for mut problem in simulated_problems(gpu, dressed, character)? {
        problem.bodies.retain(|&body| body < bare.bodies.len());
        problem.joint.take_if(|joint| dressed.joints[*joint].child >= bare.bodies.len());
        report.problems.push(problem);
    }
    report.problems.sort_by_key(|problem| problem.severity);
    Ok(RigReport { simulated: true, ..report })
}

fn simulated_problems(gpu: &Gpu, rig: &Rig, character: &Character) -> Result<Vec<Problem>> {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let id = builder.add_rig(rig.clone())?;
    let floating = builder.spawn(Spawn { gravity_factor: 0.0, ..dropped(rig, id, 0, rig.rest_pose()) })?;
    for (index, pose) in start_poses(rig, character).into_iter().enumerate() {
        builder.spawn(dropped(rig, id, index + 1, pose))?;
    }
    let mut world = builder.build(gpu)?;
    let before = world.state(floating)?;
    step_a_second(&mut world)?;
    let moving = moves_by_itself(rig, &before, &world.state(floating)?);
    for _ in 1..SETTLING_SECONDS {
        if world.states()?[1..].iter().all(|ragdoll| ragdoll.asleep) {
            break;
        }
        step_a_second(&mut world)?;
    }
    Ok(moving.into_iter().chain(does_not_settle(rig, &world.states()?[1..])).collect())
}

fn step_a_second(world: &mut World) -> Result<()> {
    (0..world.settings().steps_in(1.0)).try_for_each(|_| world.step())
}

/// One pose for each drop, spread over the character's clips.
fn start_poses(rig: &Rig, character: &Character) -> Vec<Vec<Pose>> {
    let poser = PoseSampler::new(rig, character).ok().filter(|_| !character.clips.is_empty());
    let pose = |drop: usize| {
        poser.as_ref().map_or_else(
            || rig.rest_pose(),
            |poser| {
                let clip = &character.clips[drop * character.clips.len() / DROPS];
                poser.pose(clip, clip.duration() * uniform(drop as u64) as f32)
            },
        )
    };
    (0..DROPS).map(pose).collect()
}

/// A spawn in its own grid cell, above the ground and randomly tilted. The first is upright and higher.
fn dropped(rig: &Rig, id: RigId, index: usize, pose: Vec<Pose>) -> Spawn {
    let draw = |purpose: usize| uniform((DROPS * purpose + index) as u64) as f32;
    let lean = Quat::from_rotation_y(TAU * draw(1)) * Vec3::X * (0.2 + 1.4 * draw(2));
    let (rotation, lift) =
        if index == 0 { (Quat::IDENTITY, 2.0) } else { (Quat::from_scaled_axis(lean), 0.2) };
    let [low, _] = rig.bounds_in(pose.iter().map(|&bone| Pose::new(Vec3::ZERO, rotation) * bone));
    let place = Vec3::new(6.0 * (index % 6) as f32, lift, 6.0 * (index / 6) as f32) * rig.size();
    let position = (place - Vec3::Y * low.y).as_dvec3();
    Spawn { rotation, pose: Some(pose.into()), ..Spawn::new(id, position) }
}

fn moves_by_itself(rig: &Rig, before: &RagdollState, after: &RagdollState) -> Option<Problem> {
    let kind = ProblemKind::MovesByItself;
    if after.loss.is_some() {
        let message = "with no gravity it blows up; soften its drives and soft limits".into();
        return Some(Problem::of_bodies(rig, kind, &[0], message));
    }
    let origin: DVec3 = before.bodies[0].position;
    let pose_of = |body: &BodyState| Pose::new((body.position - origin).as_vec3(), body.rotation);
    let [from, to] = [before, after].map(|state| state.bodies.iter().map(pose_of).collect::<Vec<Pose>>());
    let size = rig.size();
    let change = |a: Pose, b: Pose| (a.position.distance(b.position), turn_between(a.rotation, b.rotation));
    let rank = |(metres, radians): (f32, f32)| (metres / (MOVED * size)).max(radians / TURNED);
    let most = |changes: &mut dyn Iterator<Item = (f32, f32)>| {
        changes.enumerate().max_by(|a, b| rank(a.1).total_cmp(&rank(b.1))).filter(|most| rank(most.1) > 1.0)
    };
    let (body, (metres, _)) = most(&mut from.iter().zip(&to).map(|(&a, &b)| change(a, b)))?;
    let relative = |joint: &Joint, pose: &[Pose]| joint.relative(pose[joint.parent], pose[joint.child]);
    let mut of_joints = rig.joints.iter().map(|joint| change(relative(joint, &from), relative(joint, &to)));
    let most_moved = most(&mut of_joints);
    // Other joints give way to the one at fault, and a light limb's may turn more than it does.
    let culprit = rig.joints.iter().enumerate().find_map(|(index, joint)| {
        let moved = change(relative(joint, &from), relative(joint, &to));
        Some((index, moved, cause(rig, joint)?)).filter(|_| rank(moved) > 1.0)
    });
    let pushed = "bodies that overlap push it; shrink their colliders, or exclude the pair";
    let Some((joint, (slid, turned), cause)) = culprit.or(most_moved.map(|most| (most.0, most.1, pushed)))
    else {
        let message = format!("with no gravity it moves {} in a second: {pushed}", length(metres));
        return Some(Problem::of_bodies(rig, kind, &[body], message));
    };
    let movement = match turned > TURNED {
        true => format!("turns {:.1}°", turned.to_degrees()),
        false => format!("slides {}", length(slid)),
    };
    let above = &rig.bodies[rig.joints[joint].parent].bone;
    let message = format!("with no gravity its joint to `{above}` {movement} in a second: {cause}");
    Some(Problem::of_joint(rig, kind, joint, message))
}

/// Unlike `Quat::angle_between`, exact for small angles.
fn turn_between(a: Quat, b: Quat) -> f32 {
    2.0 * (a.conjugate() * b).xyz().length().min(1.0).asin()
}

/// Why a joint would move its bodies at rest, and the cure.
fn cause(rig: &Rig, joint: &Joint) -> Option<&'static str> {
    let [parent, child] = [joint.parent, joint.child].map(|body| rig.bodies[body].rest);
    let (settings, at_rest) = (&joint.settings, joint.relative(parent, child));
    let is_driven =
        settings.angular_drive.per_axis().iter().chain(&settings.linear_drives).any(|drive| drive.is_on());
    let is_on_target = turn_between(at_rest.rotation, settings.target.rotation) < TURNED
        && at_rest.position.distance(settings.target.position) < MOVED * rig.size()
        && [settings.target_spin, settings.target_velocity] == [Vec3::ZERO; 2];
    if joint.angular_error(parent, child) > TURNED {
        Some("the rest pose is outside its limits; widen them")
    } else if joint.linear_error(parent, child) > MOVED * rig.size() {
        Some("its two frames are apart; move them together")
    } else {
        (is_driven && !is_on_target).then_some("its drive pulls it; set the drive's target to the rest pose")
    }
}

fn does_not_settle(rig: &Rig, drops: &[RagdollState]) -> Option<Problem> {
    let restless: Vec<&RagdollState> = drops.iter().filter(|ragdoll| !ragdoll.asleep).collect();
    let speed = |body: usize, state: &BodyState| {
        let (half_length, radius) = rig.bodies[body].capsule_size();
        state.velocity.length() + state.spin.length() * (half_length + radius)
    };
    let bodies = restless.iter().flat_map(|ragdoll| ragdoll.bodies.iter().enumerate());
    let fastest = bodies.map(|(body, state)| (body, speed(body, state))).max_by(|a, b| a.1.total_cmp(&b.1));
    let count = restless.len();
    let (body, how) = fastest.map_or((0, "they blew up or left the world".into()), |(body, speed)| {
        (body, format!("this body moves most, at {}/s", length(speed)))
    });
    let message = format!(
        "{count} of {DROPS} drops are not asleep after {SETTLING_SECONDS} s, and {how}; give its joint friction and \
         the body angular damping, as `throng rig --condition` does, and look for limits, drives and colliders \
         that fight each other"
    );
    (count > 0).then(|| Problem::of_bodies(rig, ProblemKind::DoesNotSettle, &[body], message))
}
