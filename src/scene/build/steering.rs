//! Turns `goal`, `route`, `flee` and `chase` into actions.

use glam::DVec3;

use super::cast::Cast;
use super::event_targets::{can_be_controlled, find_group};
use crate::error::{Error, Result};
use crate::level::Level;
use crate::scene::parse::Entry;
use crate::scene::schema::Steering;
use crate::sim::{Action, Spawn, Stature};

/// The most members of a crowd whose way to its route is tried.
const TRIED_STARTS: usize = 256;

impl Cast<'_> {
    /// Refuses a key for solid, controlled characters if none of these groups has any.
    pub(super) fn check_agents(
        &self,
        key: Option<&'static str>,
        groups: &[usize],
        entry: &Entry<'_>,
    ) -> Result<()> {
        let file = &self.scene.file;
        let walks = |&group: &usize| {
            can_be_controlled(file, group) && !file.groups[group].exact && self.rig_of(group).can_stand()
        };
        let cause =
            "would be ignored: it is only for characters that are `controlled`, and not `exact` or pinned";
        entry.refuse(key.filter(|_| !groups.iter().any(walks)).map(|key| (key, cause)))
    }

    /// For the members of a crowd.
    pub(super) fn order(
        &self,
        steering: Steering<'_>,
        crowd: usize,
        entry: &Entry<'_>,
    ) -> Result<Option<Action>> {
        let file = &self.scene.file;
        if let Some(name) = steering.chase {
            let chased = find_group("crowd", name, 0..file.crowd.len(), file).and_then(|chased| {
                let never = || Error::input("that crowd is never `controlled`, so there is nobody to run at");
                can_be_controlled(file, chased).then_some(chased).ok_or_else(never)
            });
            return Ok(Some(Action::Chase(chased.map_err(|error| entry.key("chase", error))? as u32)));
        }
        let Some(route) = steering.route else {
            let goal = steering.goal.map(|point| Action::Goal(point.0));
            return Ok(goal.or(steering.flee.map(|point| Action::Flee(point.0))));
        };
        let points: Vec<DVec3> = route.iter().map(|point| point.0).collect();
        if let Some((level, step_height)) = self.level_walked_by(crowd) {
            let checked = level.check_route(&points, step_height, file.settings().ground);
            checked.map_err(|error| entry.key("route", error))?;
        }
        Ok(Some(Action::Route(points)))
    }

    /// Refuses a crowd's own route if none of its members can walk straight to the first point.
    pub(super) fn check_way_to_route(&self, crowd: usize, members: &[Spawn]) -> Result<()> {
        let file = &self.scene.file;
        let first_point = file.groups[crowd].steering().route.and_then(|route| route.first());
        let Some((point, (level, step_height))) = first_point.zip(self.level_walked_by(crowd)) else {
            return Ok(());
        };
        let tried = members.iter().step_by(members.len().div_ceil(TRIED_STARTS).max(1));
        level
            .check_way_to_route(
                tried.map(|spawn| spawn.position),
                point.0,
                step_height,
                file.settings().ground,
            )
            .map_err(|error| self.entry_of(crowd).key("route", error))
    }

    /// With the tallest step that a crowd takes on it.
    fn level_walked_by(&self, crowd: usize) -> Option<(&Level, f32)> {
        let (rig, level) = (self.rig_of(crowd), self.level.as_ref()?);
        rig.can_stand().then(|| (level, Stature::of(rig).step_height * self.groups[crowd].scale))
    }
}
