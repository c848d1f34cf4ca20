//! Refuses an event by the name of what is wrong in it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};

use super::animation::Animation;
use super::event::{Action, Bodies, Event, FACTOR, Handhold, Region, SECONDS, Selection, Trigger};
use super::ids::RigId;
use crate::error::{Error, Result, check_range};
use crate::rig::{ControlTarget, Rig};
use crate::sim::layout::TARGET_CROWDS;

const SPEED: RangeInclusive<f32> = 0.0..=1e4;
const RADIUS: RangeInclusive<f32> = 1e-6..=1e6;
const MAX_ROUTE_POINTS: usize = 10_000;
const DAMAGE: RangeInclusive<f32> = 0.0..=1e30;

impl Selection {
    /// The rigs of the ragdolls that it may select. `ragdoll` gives each one's rig and crowd.
    pub(crate) fn rigs(
        &self,
        count: usize,
        ragdoll: impl Fn(usize) -> (RigId, u32),
    ) -> Result<BTreeSet<u32>> {
        let in_crowd = |index: usize| {
            Some(ragdoll(index)).filter(|&(_, crowd)| self.crowd.is_none_or(|wanted| wanted == crowd))
        };
        match &self.ragdolls {
            Some(ids) if ids.iter().any(|id| id.index() >= count) => {
                Err(Error::input("it selects a ragdoll of another world"))
            }
            Some(ids) => Ok(ids.iter().filter_map(|id| in_crowd(id.index())).map(|(rig, _)| rig.0).collect()),
            None => Ok((0..count).filter_map(in_crowd).fold(BTreeSet::new(), |mut rigs, (rig, _)| {
                rigs.insert(rig.0);
                rigs
            })),
        }
    }
}

impl Event {
    /// The selected rigs that have the event's names. All must, but a prop among characters is just left out.
    pub(crate) fn rigs_that_fit<'a>(
        &self,
        selected: BTreeSet<u32>,
        parts: impl Fn(u32) -> (&'a Rig, &'a Animation),
    ) -> Result<Vec<u32>> {
        let is_prop = |rig: u32| parts(rig).0.joints.is_empty();
        let has_characters = !selected.iter().copied().all(is_prop);
        let mut fitting: Vec<u32> = Vec::new();
        for rig in selected {
            match self.validate_for(parts(rig).0, parts(rig).1) {
                Ok(()) => fitting.push(rig),
                Err(_) if has_characters && is_prop(rig) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(fitting)
    }

    pub(crate) fn validate_numbers(&self) -> Result<()> {
        check_range("its time", self.at, SECONDS)?;
        check_range("`until`", self.until.unwrap_or(self.at), self.at..=f32::MAX)?;
        check_range("stagger", self.stagger, SECONDS)?;
        check_range("fraction", self.selection.fraction, 0.0..=1.0)?;
        if let Some((origin, speed)) = self.wave {
            check_point(origin).and(check_range("the wave's speed", speed, 1e-3..=1e6))?;
        }
        self.selection.region.iter().try_for_each(check_region)?;
        match &self.trigger {
            Trigger::Time
            | Trigger::Death
            | Trigger::Arrive
            | Trigger::Airborne
            | Trigger::KnockedDown
            | Trigger::GotUp => Ok(()),
            Trigger::Crush(force) => check_range("the force of a crush", *force, 0.0..=f32::MAX),
            Trigger::Hit(impulse) => check_range("the impulse of a hit", *impulse, 0.0..=f32::MAX),
            Trigger::Enter(region) => check_region(region),
            Trigger::Mark { time, .. } => check_range("the mark's time", *time, SECONDS),
        }
    }

    pub(crate) fn validate_for(&self, rig: &Rig, animation: &Animation) -> Result<()> {
        if let Trigger::Mark { clip, time } = &self.trigger {
            let duration = animation.duration(animation.index_of(Some(clip))?);
            check_range(&format!("the time of a mark on `{clip}`"), *time, 0.0..=duration)?;
        }
        self.actions.iter().try_for_each(|action| check_action(action, rig, animation))
    }
}

impl Bodies {
    pub(crate) fn indices(&self, rig: &Rig) -> Result<Vec<usize>> {
        let named =
            |bones: &[String]| bones.iter().map(|bone| rig.body_index(bone)).collect::<Result<Vec<usize>>>();
        match self {
            Self::All => Ok((0..rig.bodies.len()).collect()),
            Self::Only(bones) => named(bones),
            Self::Chains(bones) => Ok(named(bones)?.into_iter().flat_map(|body| rig.chain(body)).collect()),
        }
    }
}

fn check_point(point: DVec3) -> Result<()> {
    point.is_finite().then_some(()).ok_or_else(|| Error::input(format!("the point {point} is not finite")))
}

pub(crate) fn check_route(points: &[DVec3]) -> Result<()> {
    check_range("the number of a route's points", points.len(), 1..=MAX_ROUTE_POINTS)?;
    points.iter().copied().try_for_each(check_point)
}

fn check_velocity(velocity: Vec3) -> Result<()> {
    check_range("a speed", velocity.length(), SPEED)
}

fn check_region(region: &Region) -> Result<()> {
    match *region {
        Region::Ball(centre, radius) => {
            check_point(centre).and(check_range("a region's radius", radius, 0.0..=f32::MAX))
        }
        Region::Box(low, high) if low.cmpgt(high).any() => {
            Err(Error::input("a region's minimum is above its maximum"))
        }
        Region::Box(low, high) => check_point(low).and(check_point(high)),
    }
}

fn check_control(rig: &Rig, bone: &str, only: Option<ControlTarget>) -> Result<()> {
    let body = rig.body_index(bone)?;
    let has_one = |rig: &Rig| {
        rig.bodies[body]
            .control
            .as_ref()
            .is_some_and(|control| only.is_none_or(|only| control.target == only))
    };
    let kind = if only.is_some() { "control joint to the world" } else { "control joint" };
    rig.variants()
        .iter()
        .any(has_one)
        .then_some(())
        .ok_or_else(|| Error::input(format!("`{bone}` has no {kind}")))
}

fn check_action(action: &Action, rig: &Rig, animation: &Animation) -> Result<()> {
    match action {
        Action::Mode(change) => {
            change.bodies.indices(rig).and(check_range("velocity_scale", change.velocity_scale, 0.0..=1e3))
        }
        Action::Play(play) => play.validate(animation),
        Action::Travel(velocity) | Action::TravelFacing(velocity) => check_velocity(*velocity),
        Action::Goal(point) | Action::Flee(point) => check_point(*point),
        Action::Route(points) => check_route(points),
        Action::Chase(crowd) => check_range("the number of a crowd to chase", *crowd, 0..=TARGET_CROWDS - 1),
        Action::Grip(bone, handhold) => rig.arm_ending_in(bone).and_then(|_| match *handhold {
            Handhold::Here => Ok(()),
            Handhold::Point(point) => check_point(point),
            Handhold::Rail(start, end) => check_point(start).and(check_point(end)),
        }),
        Action::Release(bone) => rig.arm_ending_in(bone).map(drop),
        Action::Strength { to, over, back } => {
            check_range("strength", *to, FACTOR)?;
            check_range("the seconds of a fade", over.min(back.unwrap_or(0.0)), SECONDS).and(check_range(
                "the seconds of a fade",
                over + back.unwrap_or(0.0),
                SECONDS,
            ))
        }
        Action::Preset(name) => rig.variant_index(name).map(drop),
        Action::Blast { position, radius, speed } => {
            check_point(*position)?;
            check_range("a blast's radius", *radius, RADIUS).and(check_range(
                "a blast's speed",
                *speed,
                -SPEED.end()..=*SPEED.end(),
            ))
        }
        Action::Push(velocity, bodies) | Action::SetVelocity(velocity, bodies) => {
            bodies.indices(rig).and(check_velocity(*velocity))
        }
        Action::Impulse(impulse, point) => {
            check_point(*point).and(check_range("an impulse", impulse.length(), 0.0..=1e12))
        }
        Action::ImpulseOn(impulse, bone) => {
            rig.body_index(bone).and(check_range("an impulse", impulse.length(), 0.0..=1e12))
        }
        Action::Wind { velocity, drag } => check_velocity(*velocity).and(check_range("drag", *drag, FACTOR)),
        Action::Break(bone) => {
            let body = rig.body_index(bone)?;
            let is_held = rig.joints.iter().any(|joint| joint.child == body);
            is_held.then_some(()).ok_or_else(|| Error::input(format!("no joint holds `{bone}` to a parent")))
        }
        Action::Hold(bone, point) => {
            check_control(rig, bone, Some(ControlTarget::World)).and(check_point(point.unwrap_or_default()))
        }
        Action::LetGo(bone) => check_control(rig, bone, None),
        Action::Damage(damage) => check_range("damage", *damage, DAMAGE),
        Action::BlastDamage { position, radius, damage } => {
            check_point(*position)?;
            check_range("a blast's radius", *radius, RADIUS).and(check_range("damage", *damage, DAMAGE))
        }
        Action::Shatter { centre, speed, spin } => {
            check_range("the distance to the centre", centre.length(), 0.0..=1e3)?;
            check_range("a speed", *speed, SPEED).and(check_velocity(*spin))
        }
        Action::GravityFactor(factor) => check_range("gravity_factor", *factor, -1e3..=1e3),
        Action::StiffnessFactor(factor) => check_range("stiffness_factor", *factor, FACTOR),
        Action::Rigidity(share) => check_range("rigidity", *share, 0.0..=1.0),
        Action::Springs(_)
        | Action::SelfCollision(_)
        | Action::Spawn
        | Action::Kill
        | Action::KnockDown
        | Action::Remove
        | Action::Wake => Ok(()),
    }
}
