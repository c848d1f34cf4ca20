//! Where a scene's kinematic props are when a member comes into the world.

use glam::{DVec3, Vec3};

use super::cast::{Cast, PlannedEvent};
use crate::geometry::{CollisionFilter, Pose};
use crate::sim::{Action, Spawn, Trigger};

/// The first and the last time at which something may happen.
type Window = [f32; 2];

struct KinematicProp<'a> {
    spawn: &'a Spawn,
    /// The farthest that any part of it gets from its starting position.
    reach: f64,
    arrival: Window,
    /// The first time at which it may be gone.
    removal: f32,
}

pub(super) struct KinematicProps<'a> {
    cast: &'a Cast<'a>,
    /// The events that spawn or remove.
    events: Vec<&'a PlannedEvent>,
    /// In order of x.
    props: Vec<KinematicProp<'a>>,
    farthest_reach: f64,
}

impl<'a> KinematicProps<'a> {
    pub(super) fn of(cast: &'a Cast<'a>, spawns: &'a [Spawn]) -> Self {
        let comes_or_goes = |action: &Action| matches!(action, Action::Spawn | Action::Remove);
        let events = cast.events.iter().filter(|it| it.event.actions.iter().any(comes_or_goes)).collect();
        let mut all = Self { cast, events, props: Vec::new(), farthest_reach: 0.0 };
        let reach_of = |group: usize| {
            let farthest = cast.path_of(group).iter().map(|key| key.1.position.length()).reduce(f32::max)?;
            let [low, high] = cast.rig_of(group).bounds();
            Some(farthest + low.abs().max(high.abs()).length())
        };
        let reaches: Vec<Option<f32>> = (0..cast.scene.file.groups.len()).map(reach_of).collect();
        for (number, spawn) in spawns.iter().enumerate().filter(|(_, spawn)| !spawn.isolated) {
            let Some(reach) = reaches[spawn.crowd as usize].map(|reach| f64::from(reach * spawn.scale))
            else {
                continue;
            };
            let (arrival, [removal, _]) =
                (all.arrival(spawn, number), all.window(&Action::Remove, spawn, number));
            all.props.push(KinematicProp { spawn, reach, arrival, removal });
            all.farthest_reach = all.farthest_reach.max(reach);
        }
        all.props.sort_by(|a, b| a.spawn.position.x.total_cmp(&b.spawn.position.x));
        all
    }

    pub(super) fn is_empty(&self) -> bool {
        self.props.is_empty()
    }

    /// The prop, by group index, that is certain to contain a point when this member spawns.
    pub(super) fn prop_at(
        &self,
        point: DVec3,
        filter: CollisionFilter,
        member: &Spawn,
        number: usize,
    ) -> Option<usize> {
        let first = self.props.partition_point(|prop| prop.spawn.position.x < point.x - self.farthest_reach);
        let near = self.props[first..]
            .iter()
            .take_while(|prop| prop.spawn.position.x <= point.x + self.farthest_reach);
        let mut near =
            near.filter(|prop| !member.isolated && prop.spawn.position.distance(point) <= prop.reach);
        let holds = |prop: &&KinematicProp| {
            let (spawn, group) = (prop.spawn, prop.spawn.crowd as usize);
            self.pose_in(prop, self.arrival(member, number)).is_some_and(|pose| {
                let own: Vec3 = spawn.rotation.conjugate() * (point - spawn.position).as_vec3() / spawn.scale;
                self.cast.rig_of(group).bodies.iter().any(|body| {
                    let mut colliders =
                        body.colliders.iter().filter(|collider| collider.filter.meets(filter));
                    colliders.any(|it| {
                        it.shape.distance((pose * body.rest * it.pose).inverse().transform_point(own)) < 0.0
                    })
                })
            })
        };
        near.find(holds).map(|prop| prop.spawn.crowd as usize)
    }

    /// Its pose on its path, if it is certain to be present and in that pose throughout the window.
    fn pose_in(&self, prop: &KinematicProp, [from, to]: Window) -> Option<Pose> {
        let (keys, play) = (self.cast.path_of(prop.spawn.crowd as usize), &prop.spawn.play);
        let is_there =
            from.is_finite() && prop.arrival[1] <= from && (to < prop.removal || prop.removal.is_infinite());
        let is_known = from == to && prop.arrival[0] == prop.arrival[1];
        if !is_there || !is_known && keys.iter().any(|key| key.1 != keys[0].1) {
            return None;
        }
        let (time, length) = (play.time + (from - prop.arrival[1]) * play.speed, keys[keys.len() - 1].0);
        let time = if play.looping && length > 0.0 { time.rem_euclid(length) } else { time };
        let next = keys.partition_point(|key| key.0 <= time);
        let [(start, a), (end, b)] = [next.saturating_sub(1), next.min(keys.len() - 1)].map(|key| keys[key]);
        let share = if end > start { (time - start) / (end - start) } else { 0.0 };
        Some(Pose::new(a.position.lerp(b.position, share), a.rotation.slerp(b.rotation, share)))
    }

    fn arrival(&self, spawn: &Spawn, number: usize) -> Window {
        let own = spawn.appears_at.unwrap_or(if spawn.waiting { f32::INFINITY } else { 0.0 });
        self.window(&Action::Spawn, spawn, number).map(|time| time.min(own))
    }

    /// When the first event with this action may act on a member. Infinity is never.
    fn window(&self, action: &Action, spawn: &Spawn, number: usize) -> Window {
        let is_for_it = |PlannedEvent { event, members, .. }: &&&PlannedEvent| {
            event.actions.contains(action)
                && event.selection.crowd.is_none_or(|crowd| crowd == spawn.crowd)
                && members
                    .as_ref()
                    .is_none_or(|ranges| ranges.iter().any(|range| range.contains(&(number as u64))))
        };
        self.events.iter().filter(is_for_it).fold(
            [f32::INFINITY; 2],
            |[first, last], PlannedEvent { event, .. }| {
                let is_sure = event.trigger == Trigger::default()
                    && event.wave.is_none()
                    && event.selection.region.is_none()
                    && event.selection.fraction >= 1.0;
                [first.min(event.at), if is_sure { last.min(event.at + event.stagger) } else { last }]
            },
        )
    }
}
