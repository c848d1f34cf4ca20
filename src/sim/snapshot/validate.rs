//! Holds a snapshot's rows against a world, so that no file can make a kernel or the CPU index outside a buffer.

use bytemuck::Zeroable;
use glam::IVec3;

use super::common::{damaged, of_another_world};
use super::tables::{self as saved, BodyRows, MAX_POINTS, RagdollRows};
use crate::error::Result;
use crate::sim::control::{EventKind, LoggedEvent};
use crate::sim::definition::{Capability, RagdollId, check_scale};
use crate::sim::layout::{FOUND_BODY, IMMORTAL, QueryResult};
use crate::sim::pack::Plan;

/// `skeletons` is for each rig, and `shift` goes from the snapshot's positions to this world's.
pub(super) fn check_ragdoll(
    plan: &Plan,
    skeletons: &[u32],
    shift: IVec3,
    index: u32,
    rows: &RagdollRows<'_>,
) -> Result<()> {
    let saved = rows.ragdoll;
    let other = |how: &str| of_another_world(&format!("ragdoll {index} {how}"));
    let (rig, placed) =
        plan.rig_in(index, saved.has_dead_rig).ok_or_else(|| other("has no dead rig here"))?;
    let counts = [placed.rig.bodies.len(), placed.rig.joints.len()];
    if saved.skeleton != skeletons[rig.index()] || counts != [rows.bodies.len(), rows.joints.len()] {
        return Err(other("has other bodies or joints"));
    }
    if saved.preset as usize >= placed.first_templates.len() {
        return Err(other("has a preset that its rig lacks here"));
    }
    let get_ups = saved.reactions.get_up.into_iter().filter(|_| !saved.has_dead_rig);
    let mut clips = [saved.playing.clip, saved.fading.clip].into_iter().chain(get_ups);
    if clips.any(|clip| placed.clips.numbered(clip).is_none()) {
        return Err(other("plays a clip that its character lacks here"));
    }
    if let Some(need) = unmet_need(plan, index, rows) {
        return Err(other(&format!("{need}, and this world was not built for that")));
    }

    let is_body = |worst: &saved::Worst| {
        plan.rig_in(index, worst.of_dead_rig)
            .is_some_and(|(_, placed)| (worst.body as usize) < placed.rig.bodies.len())
    };
    let is_sound = saved.hit_body < saved.bodies
        && (saved.blow_body < saved.bodies || saved.blow_body == crate::sim::layout::NONE)
        && saved.outcome.worst.iter().all(is_body)
        && check_scale(saved.scale, placed.longest_body).is_ok()
        && saved.mass_factor.is_normal()
        && rows.agent.is_none_or(|agent| saved.has_dead_rig || agent.is_sound(plan, placed))
        && !(saved.flags.can_walk && (saved.has_dead_rig || !placed.rig.can_stand()))
        && rows.fired.is_sorted_by(|a, b| a.first.saturating_add(a.count) < b.first);
    if !is_sound {
        return Err(damaged(&format!("ragdoll {index} is out of range")));
    }
    match rows.bodies.iter().position(|body| !is_body_sound(plan, shift, body)) {
        Some(body) => Err(damaged(&format!("body {body} of ragdoll {index} is out of range"))),
        None => Ok(()),
    }
}

/// What the kernels would pass over in silence.
fn unmet_need(plan: &Plan, index: u32, rows: &RagdollRows<'_>) -> Option<&'static str> {
    let (saved, features) = (rows.ragdoll, plan.features);
    let any_body = |is_so: fn(&saved::Body) -> bool| rows.bodies.iter().any(|rows| is_so(rows.body));
    let has_factors = [saved.gravity_factor, saved.stiffness_factor, saved.weight_factor] != [1.0; 3];
    let needs = [
        ("is controlled", any_body(|body| body.mode.controlled), features.animation),
        ("is solid while it is controlled", saved.flags.can_walk, features.agents),
        ("is powered", any_body(|body| body.mode.powered), features.has(Capability::Powered)),
        ("is posed by its host", saved.host_posed, plan.ragdolls[index as usize].host_poses.is_some()),
        ("has health", saved.health < IMMORTAL, features.damage),
        ("dies when it is blocked", saved.flags.dies_when_blocked, features.damage),
        ("takes damage from impacts", saved.impact_damage > 0.0, features.hits),
        ("is isolated", saved.shared.isolated, features.isolation),
        ("has rigidity", saved.rigidity > 0.0, features.rigidity),
        ("has a factor or a mass of its own", has_factors, features.factors),
        ("has a broken joint", rows.joints.iter().any(|joint| joint.broken), features.breaks),
        ("is yet to be spawned", saved.flags.waiting, features.events),
    ];
    needs.iter().find(|need| need.1 && !need.2).map(|need| need.0)
}

/// A size that is out of range would take the broad phase outside its grid. Velocities and impulses may be anything:
/// the kernels take out a ragdoll whose own are not finite.
fn is_body_sound(plan: &Plan, shift: IVec3, rows: &BodyRows<'_>) -> bool {
    let exists = |body: saved::BodyIndex| {
        plan.rig_in(body.ragdoll, false)
            .is_some_and(|(_, placed)| (body.body as usize) < placed.rig.bodies.len())
    };
    let is_manifold =
        |each: &saved::Manifold| exists(each.partner) && each.point_count as usize <= MAX_POINTS;
    let saved::Body { pose, inverse_mass, .. } = rows.body;
    (pose.rotation.length() - 1.0).abs() < 0.01
        && pose.position.checked_add(shift).is_some()
        && (0.0..=f32::MAX).contains(inverse_mass)
        && rows.contacts.iter().all(|contact| exists(contact.partner))
        && rows.manifolds.iter().all(is_manifold)
}

pub(super) fn checked_entry(plan: &Plan, entry: &saved::LogEntry) -> Result<LoggedEvent> {
    let unknown = || damaged("an entry of its log is of nothing in this world");
    let (rig, placed) = plan.rig_in(entry.ragdoll, entry.of_dead_rig).ok_or_else(unknown)?;
    let (subject, bodies) = (entry.subject as usize, placed.rig.bodies.len());
    let kind = match entry.kind {
        0 if subject < placed.rig.joints.len() => EventKind::JointBroke(subject),
        1 if subject < bodies => EventKind::ControlBroke(subject),
        2 => EventKind::Triggered(subject),
        3 => EventKind::Blocked,
        4 if subject < bodies => EventKind::Shot { shot: entry.shot as usize, body: subject },
        5 => EventKind::Died,
        6 => EventKind::KnockedDown,
        7 => EventKind::GotUp,
        _ => return Err(unknown()),
    };
    Ok(LoggedEvent { step: entry.step, ragdoll: RagdollId(entry.ragdoll, entry.generation), kind, rig })
}

pub(super) fn checked_result(plan: &Plan, shot: &saved::ShotResult) -> Result<QueryResult> {
    let saved::ShotResult { kind, point, distance, normal, body: saved::BodyIndex { ragdoll, body }, .. } =
        *shot;
    let template = || {
        let (_, placed) = plan.rig_in(ragdoll, shot.of_dead_rig)?;
        ((body as usize) < placed.rig.bodies.len()).then(|| placed.first_templates[0] + body)
    };
    let part = if kind == FOUND_BODY { template() } else { Some(shot.piece) };
    let part =
        part.ok_or_else(|| damaged(&format!("shot {} hit a body that this world lacks", shot.shot)))?;
    Ok(QueryResult { point, distance, normal, kind, ragdoll, body, part, ..QueryResult::zeroed() })
}
