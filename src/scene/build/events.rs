//! Turns `[[event]]` tables, and the crowd keys that act at a time, into a world's events.

use std::ops::Range;

use super::cast::{Cast, PlannedEvent};
use super::event_targets::{can_be_controlled, check_targets, groups_named, other_movable_groups};
use super::random::{Rng, Stream};
use super::rig::pick;
use crate::character::Character;
use crate::error::{Error, Result, check_range};
use crate::scene::parse::Entry;
use crate::scene::schema::{CrowdTable, EventTable, Indices, TableOnly};
use crate::sim::{Action, Event, Region, Selection, Trigger};

/// The crowds' own events come first, so that an event at a crowd's `spawn_at` finds it spawned.
pub(super) fn plan(cast: &Cast<'_>) -> Result<Vec<PlannedEvent>> {
    let (file, document) = (&cast.scene.file, &cast.scene.document);
    let mut planned: Vec<PlannedEvent> = Vec::new();
    for (index, crowd) in file.groups.iter().enumerate() {
        planned.extend(steering_event(cast, index, crowd)?);
        planned.extend(spawn_event(cast, index, crowd)?);
    }
    let mut is_spawned = vec![false; file.groups.len()];
    for (number, table) in file.event.iter().enumerate() {
        let entry = document.entry("event", number);
        entry.refuse(table.conflict())?;
        let mut crowds = groups_named(table, file, &entry)?;
        let members = members_of(table, &crowds, &file.groups).map_err(|error| entry.key("index", error))?;
        crowds.retain(|&crowd| {
            members.as_ref().is_none_or(|members| !within(members, &file.groups, crowd).is_empty())
        });
        if table.spawn {
            let is_idle = !crowds.iter().any(|&crowd| file.groups[crowd].is_late());
            entry.refuse(
                is_idle.then_some(("spawn", "would be ignored: it selects no crowd with `waiting = true`")),
            )?;
            crowds.iter().for_each(|&crowd| is_spawned[crowd] = true);
        }
        let effects = table.area_effects();
        let nearby = effects.as_ref().map_or(Vec::new(), |_| other_movable_groups(file, &crowds));
        check_targets(table, file, &[&crowds[..], &nearby].concat(), &entry)?;
        cast.check_agents(table.key_for_agents(), &crowds, &entry)?;
        let of_nearby = effects.iter().flat_map(|effects| nearby.iter().map(move |&prop| (prop, effects)));
        let mut groups: Vec<(Vec<usize>, Vec<Event>)> = Vec::new();
        for (crowd, table) in crowds.iter().map(|&crowd| (crowd, table)).chain(of_nearby) {
            // Characters differ in the way that they face and in the lengths of their clips.
            let events = events_for(cast, crowd, (number, table), &entry)?;
            match groups.iter_mut().find(|(_, others)| *others == events) {
                Some((group, _)) => group.push(crowd),
                None => groups.push((vec![crowd], events)),
            }
        }
        for (group, events) in groups {
            let only_crowd = (group.len() == 1).then(|| group[0] as u32);
            let is_plain = members.is_none() && (only_crowd.is_some() || group.len() == file.groups.len());
            let everyone = std::slice::from_ref(&(0..u64::MAX));
            let in_crowd =
                |&crowd: &usize| within(members.as_deref().unwrap_or(everyone), &file.groups, crowd);
            planned.extend(events.into_iter().map(|event| PlannedEvent {
                source: ("event", number),
                event: Event { selection: Selection { crowd: only_crowd, ..event.selection }, ..event },
                members: (!is_plain).then(|| group.iter().flat_map(in_crowd).collect()),
            }));
        }
    }
    for (index, crowd) in file.groups.iter().enumerate() {
        let is_forgotten = crowd.waiting && crowd.count() > 0 && !is_spawned[index];
        let conflict = ("waiting", "no event with `spawn = true` selects this crowd, so it would never come");
        cast.entry_of(index).refuse(is_forgotten.then_some(conflict))?;
    }
    Ok(planned)
}

/// The event that sends a crowd on its way. Members that are yet to be spawned remember it.
fn steering_event(cast: &Cast<'_>, index: usize, crowd: &CrowdTable) -> Result<Option<PlannedEvent>> {
    let entry = cast.entry_of(index);
    cast.check_agents(crowd.steering().key().or(crowd.reaction_key()), &[index], &entry)?;
    let is_idle = crowd.exact && !can_be_controlled(&cast.scene.file, index);
    entry.refuse(is_idle.then_some(("exact", "would be ignored: the crowd is never `controlled`")))?;
    let selection = Selection { crowd: Some(index as u32), ..Selection::default() };
    Ok(cast.order(crowd.steering(), index, &entry)?.map(|order| PlannedEvent {
        source: cast.scene.file.source_of(index),
        event: Event { selection, ..Event::at(0.0, [order]) },
        members: None,
    }))
}

/// The event that spawns a late crowd, and anchors its control joints at their points.
fn spawn_event(cast: &Cast<'_>, index: usize, crowd: &CrowdTable) -> Result<Option<PlannedEvent>> {
    let rig = cast.rig_of(index);
    let mut actions: Vec<Action> =
        crowd.spawn_at.filter(|_| crowd.is_late()).map(|_| Action::Spawn).into_iter().collect();
    for (number, table) in crowd.joint.iter().enumerate() {
        let Some(point) = table.point else { continue };
        let entry = cast.scene.document.entry("crowd", index).entry("joint", number);
        let conflict = (
            "point",
            "would be ignored while the crowd waits; give it to the event that spawns it, as `hold`",
        );
        entry.refuse(crowd.waiting.then_some(conflict))?;
        entry.refuse(
            crowd.emit.map(|_| ("point", "cannot be used with `emit`: all would hang from one point")),
        )?;
        let held = pick(rig, &table.bone, &table.chain, &entry)?.into_iter();
        actions.extend(held.map(|body| Action::Hold(rig.bodies[body].bone.clone(), Some(point.0))));
    }
    let selection = Selection { crowd: Some(index as u32), ..Selection::default() };
    let event = Event { selection, ..Event::at(crowd.spawn_at.unwrap_or_default().0, actions) };
    let source = cast.scene.file.source_of(index);
    Ok((!event.actions.is_empty()).then_some(PlannedEvent { source, event, members: None }))
}

/// The numbers of a crowd's ragdolls.
fn numbers_of(crowds: &[CrowdTable], crowd: usize) -> Range<u64> {
    let first = crowds[..crowd].iter().map(CrowdTable::count).fold(0, u64::saturating_add);
    first..first.saturating_add(crowds[crowd].count())
}

/// Those of `members` that are in a crowd.
fn within(members: &[Range<u64>], crowds: &[CrowdTable], crowd: usize) -> Vec<Range<u64>> {
    let own = numbers_of(crowds, crowd);
    let shared = members.iter().map(|range| range.start.max(own.start)..range.end.min(own.end));
    shared.filter(|range| !range.is_empty()).collect()
}

/// The numbers of the ragdolls that `index` picks. It counts through the chosen crowds, one after another.
fn members_of(
    table: &EventTable,
    chosen: &[usize],
    crowds: &[CrowdTable],
) -> Result<Option<Vec<Range<u64>>>> {
    let total = chosen.iter().map(|&crowd| crowds[crowd].count()).fold(0, u64::saturating_add);
    let mut members: Vec<Range<u64>> = Vec::new();
    for &Indices { min, max } in &table.index.0 {
        let highest = max.unwrap_or(min);
        if highest >= total {
            return Err(Error::input(format!(
                "there is no ragdoll {highest}: it chooses among {total}, numbered from 0"
            )));
        }
        let (mut start, mut end) = (min, max.map_or(total, |max| max + 1));
        for own in chosen.iter().map(|&crowd| numbers_of(crowds, crowd)) {
            let count = own.end - own.start;
            members.push(own.start + start.min(count)..own.start + end.min(count));
            (start, end) = (start.saturating_sub(count), end.saturating_sub(count));
        }
    }
    Ok((!members.is_empty()).then_some(members))
}

/// A table's events for one crowd: one for wind, which repeats, and one for everything else.
fn events_for(
    cast: &Cast<'_>,
    crowd: usize,
    (number, table): (usize, &EventTable),
    entry: &Entry<'_>,
) -> Result<Vec<Event>> {
    let character = &cast.character_of(crowd).character;
    let actions =
        table.actions(cast.rig_of(crowd), character, cast.order(table.steering(), crowd, entry)?, entry)?;
    let wind = table
        .wind
        .map(|TableOnly(wind)| Action::Wind { velocity: wind.velocity.as_vec3(), drag: wind.drag.0 });
    if actions.is_empty() && wind.is_none() {
        return Err(entry
            .whole(Error::input("has nothing to do; give it an action such as `mode`, `clip` or `blast`")));
    }
    let is_on_path = cast.scene.file.prop_of(crowd).is_some_and(|prop| prop.is_moving());
    let does_more =
        wind.is_some() || actions.iter().any(|action| !matches!(action, Action::Spawn | Action::Remove));
    entry.refuse(
        (is_on_path && does_more)
            .then_some(("prop", "has a `path`, so an event can only `spawn` or `remove` it")),
    )?;
    let is_mixed = wind.is_some() && !actions.is_empty() && table.has_trigger();
    entry.refuse(
        is_mixed.then_some(("wind", "blows only while a trigger holds, so it needs an event of its own")),
    )?;

    let blast = table.blast.map(|blast| blast.0);
    let is_blast = |action: &Action| matches!(action, Action::Blast { .. } | Action::BlastDamage { .. });
    let reach = blast
        .filter(|_| !actions.iter().all(is_blast))
        .map(|blast| Region::Ball(blast.position.0, blast.radius.0));
    let centre = blast.map(|blast| blast.position);
    let event = Event {
        at: table.at.0,
        until: table.until.map(f32::from),
        stagger: table.stagger.0,
        wave: table
            .wave
            .map(|TableOnly(wave)| (wave.position.or(centre).unwrap_or_default().0, wave.speed.0)),
        trigger: trigger(table, character, entry)?,
        repeats: table.repeat.unwrap_or(table.mark.is_some()),
        selection: Selection {
            region: table.region.map(|region| region.0).or(reach),
            fraction: table.fraction.map_or(1.0, f32::from),
            seed: Rng::new(cast.scene.file.seed, number).gpu_seed(Stream::Selection),
            ..Selection::default()
        },
        actions,
    };
    let blowing = wind.map(|wind| Event { repeats: true, actions: vec![wind], ..event.clone() });
    Ok([Some(event).filter(|event| !event.actions.is_empty()), blowing].into_iter().flatten().collect())
}

fn trigger(table: &EventTable, character: &Character, entry: &Entry<'_>) -> Result<Trigger> {
    let Some(TableOnly(mark)) = &table.mark else {
        let triggers = [
            table.hit.map(|impulse| Trigger::Hit(impulse.0)),
            table.enter.map(|region| Trigger::Enter(region.0)),
            table.death.then_some(Trigger::Death),
            table.arrive.then_some(Trigger::Arrive),
            table.airborne.then_some(Trigger::Airborne),
            table.knocked_down.then_some(Trigger::KnockedDown),
            table.got_up.then_some(Trigger::GotUp),
            table.crush.map(|force| Trigger::Crush(force.0)),
        ];
        return Ok(triggers.into_iter().flatten().next().unwrap_or_default());
    };
    let clip = character.clip_index(&mark.clip).map_err(|error| entry.key("mark.clip", error))?;
    let duration = character.clips[clip].duration();
    let time = mark.time.map_or(mark.phase.unwrap_or_default().0 * duration, f32::from);
    check_range(&format!("the time of a mark on `{}`", mark.clip), time, 0.0..=duration)
        .map_err(|error| entry.key("mark.time", error))?;
    Ok(Trigger::Mark { clip: mark.clip.clone(), time })
}
