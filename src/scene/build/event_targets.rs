//! Which crowds and props an `[[event]]` targets.

use std::ops::Range;

use crate::error::{Error, Result, find_by_name};
use crate::scene::parse::Entry;
use crate::scene::schema::{EventTable, GroupRef, SceneFile, first_conflict};
use crate::sim::Mode;

/// The groups that an event names. The default is every crowd or, for `shatter`, every breakable prop.
pub(super) fn groups_named(table: &EventTable, file: &SceneFile, entry: &Entry<'_>) -> Result<Vec<usize>> {
    let (crowds, props) = (0..file.crowd.len(), file.crowd.len()..file.groups.len());
    let mut named: Vec<usize> = Vec::new();
    for (key, names, groups) in [("crowd", &table.crowd, &crowds), ("prop", &table.prop, &props)] {
        for name in &names.0 {
            named.push(find_group(key, name, groups.clone(), file).map_err(|error| entry.key(key, error))?);
        }
    }
    named.sort_unstable();
    named.dedup();
    Ok(match (named.is_empty(), table.shatter()) {
        (false, _) => named,
        (true, Some(_)) => props.filter(|&group| is_breakable(file, group)).collect(),
        (true, None) => crowds.collect(),
    })
}

pub(super) fn find_group(
    kind: &str,
    name: &GroupRef,
    groups: Range<usize>,
    file: &SceneFile,
) -> Result<usize> {
    match name {
        GroupRef::Name(name) => {
            let named: Vec<(usize, &str)> =
                groups.filter_map(|group| Some((group, file.groups[group].name.as_deref()?))).collect();
            Ok(named[find_by_name(kind, name, named.iter().map(|&(_, name)| name))?].0)
        }
        GroupRef::Number(number) if *number < groups.len() => Ok(groups.start + number),
        GroupRef::Number(number) => Err(Error::input(format!(
            "there is no {kind} {number}: the scene has {}, numbered from 0",
            groups.len()
        ))),
    }
}

/// Whether a group starts so, or any event switches to that mode.
pub(super) fn can_be_controlled(file: &SceneFile, group: usize) -> bool {
    file.groups[group].mode == Mode::Controlled
        || file.event.iter().any(|event| event.mode == Some(Mode::Controlled))
}

fn is_breakable(file: &SceneFile, group: usize) -> bool {
    file.prop_of(group).is_some_and(|prop| prop.breakable)
}

/// The groups besides `chosen` that a blast or a wind can move.
pub(super) fn other_movable_groups(file: &SceneFile, chosen: &[usize]) -> Vec<usize> {
    let is_free = |&group: &usize| file.prop_of(group).is_none_or(|prop| !prop.is_moving());
    (0..file.groups.len()).filter(is_free).filter(|group| !chosen.contains(group)).collect()
}

/// Refuses keys that would have no effect on any of these groups.
pub(super) fn check_targets(
    table: &EventTable,
    file: &SceneFile,
    groups: &[usize],
    entry: &Entry<'_>,
) -> Result<()> {
    const NO_HEALTH: &str = "would be ignored: nothing that the event is for has `health`";
    let has_no_health = groups.iter().all(|&group| file.groups[group].health.is_none());
    let can_shatter = table.crowd.0.is_empty()
        && groups.iter().any(|&group| is_breakable(file, group))
        && (table.prop.0.is_empty() || groups.iter().all(|&group| is_breakable(file, group)));
    entry.refuse(first_conflict([
        ("shatter", table.shatter().is_some() && !can_shatter, "is only for props with `breakable = true`"),
        ("death", table.death && has_no_health && !file.event.iter().any(|event| event.kill), NO_HEALTH),
        ("damage", table.damage.is_some() && has_no_health, NO_HEALTH),
        ("blast.damage", table.blast.is_some_and(|blast| blast.0.damage.0 > 0.0) && has_no_health, NO_HEALTH),
    ]))?;
    if groups.is_empty() {
        return Err(entry.whole(Error::input("is for nobody: the scene has no crowd, so name a `prop`")));
    }
    Ok(())
}
