//! A scene's keys, for a world that is running already: actions as an `[[event]]` has them, and members as `places`.

use toml::{Table, Value};

use super::cast::Cast;
use super::random::Rng;
use crate::error::{Error, Result};
use crate::scene::parse::Entry;
use crate::scene::schema::{EventTable, Place, TableOnly};
use crate::sim::{Action, RigId, Spawn};

/// The keys of an event that say when it fires, or for whom.
const NOT_ACTIONS: &str = "at until stagger wave hit enter mark death arrive airborne crush knocked_down got_up repeat \
                           crowd prop index region fraction";

impl Cast<'_> {
    /// Its crowds, and then its props.
    pub(crate) fn group_count(&self) -> usize {
        self.groups.len()
    }

    /// What the action keys of an event come to, for a member of a crowd.
    pub(crate) fn actions_of(&self, keys: &Table, crowd: usize) -> Result<Vec<Action>> {
        let entry = &Entry::ARGUMENTS;
        if let Some(key) = keys.keys().find(|key| NOT_ACTIONS.split_whitespace().any(|other| other == *key)) {
            return Err(entry.key(key, Error::input("is no action; it belongs in an [[event]] of the scene")));
        }
        let table: EventTable = entry.read(Value::Table(keys.clone()))?;
        entry.refuse(table.conflict())?;
        let hurts = table
            .damage
            .map(|_| "damage")
            .or(table.blast.filter(|blast| blast.0.damage.0 > 0.0).map(|_| "blast.damage"));
        let is_immortal = self.scene.file.groups.iter().all(|group| group.health.is_none());
        entry.refuse(
            hurts.filter(|_| is_immortal).map(|key| (key, "would be ignored: no crowd or prop has `health`")),
        )?;
        let (order, character) =
            (self.order(table.steering(), crowd, entry)?, &self.character_of(crowd).character);
        let mut actions = table.actions(self.rig_of(crowd), character, order, entry)?;
        actions.extend(
            table
                .wind
                .map(|TableOnly(wind)| Action::Wind { velocity: wind.velocity.as_vec3(), drag: wind.drag.0 }),
        );
        match actions.is_empty() {
            true => {
                Err(Error::input("there is nothing to do; give an action such as `mode`, `clip` or `push`"))
            }
            false => Ok(actions),
        }
    }

    /// The order that a crowd's members start with, if it has one.
    pub(crate) fn first_order(&self, crowd: usize) -> Result<Option<Action>> {
        self.order(self.scene.file.groups[crowd].steering(), crowd, &self.entry_of(crowd))
    }

    /// The place at a crowd's own position.
    pub(crate) fn middle_of(&self, crowd: usize) -> Value {
        Table::from_iter([(
            "position".to_owned(),
            self.scene.file.groups[crowd].position.0.to_array().to_vec().into(),
        )])
        .into()
    }

    /// More members of a crowd, which are there at once. Positions are the scene's, and `draw` seeds their variation.
    pub(crate) fn members_at(&self, crowd: usize, places: Value, draw: u64) -> Result<Vec<Spawn>> {
        let file = &self.scene.file;
        let mut places: Vec<Place> = Entry::ARGUMENTS.read(places)?;
        places.iter_mut().for_each(|place| place.position.0 -= file.groups[crowd].position.0);
        let earlier = &self.templates[..self.groups[crowd].template];
        let rig = earlier.iter().map(|template| 1 + u32::from(template.dead.is_some())).sum();
        let mut spawner = self.spawner(crowd, RigId(rig));
        spawner.rng = Rng::of_table(file.seed ^ draw.rotate_left(32), ("spawn", crowd));
        Ok(spawner
            .spawns_at(&places)?
            .into_iter()
            .map(|spawn| Spawn { waiting: false, appears_at: None, ..spawn })
            .collect())
    }
}
