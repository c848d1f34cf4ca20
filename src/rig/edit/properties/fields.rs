//! The inspector's fields for each kind of property.

use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::sync::LazyLock;

use super::keys;
use crate::geometry::CollisionFilter;
use crate::rig::Motion;
use crate::rig::edit::sheet::{Label, NumberFormat, Sheet};
use crate::rig::properties::{Accessor, OptionalNumber, Property, twist_centre};

/// The limit, in metres, that a linear axis starts with.
const INITIAL_SLIDE: f32 = 0.05;
static COLLISION_PRESETS: LazyLock<Vec<&str>> =
    LazyLock::new(|| CollisionFilter::PRESETS.iter().map(|preset| preset.0).chain(["custom"]).collect());

/// Adds the fields of a part's properties, section by section.
pub(super) fn describe(sheet: &mut Sheet, mut properties: Vec<Property<'_>>) {
    properties.sort_by_key(|property| (property.section, property.rank));
    for property in properties {
        sheet.group = property.section.title();
        add(sheet, property);
    }
}

fn add_all(sheet: &mut Sheet, members: Vec<Property<'_>>) {
    members.into_iter().for_each(|member| add(sheet, member));
}

fn add(sheet: &mut Sheet, property: Property<'_>) {
    if property.is_hidden {
        return;
    }
    let Property { accessor, unit, range, help, label: name, .. } = property;
    let (label, format) = ((name, help), NumberFormat::of(unit, &range));
    // Converting from degrees can round to just outside the range.
    let add_numbers = |sheet: &mut Sheet, label: Label, numbers: &mut [f32]| {
        if sheet.numbers(label, format, numbers) {
            numbers.iter_mut().for_each(|number| *number = number.clamp(*range.start(), *range.end()));
        }
    };
    match accessor {
        Accessor::Flag(flag) => sheet.flag(label, flag),
        Accessor::Count(count) => sheet.count(label, format.range, count),
        Accessor::Number(number) => add_numbers(sheet, label, std::slice::from_mut(number)),
        Accessor::Optional(number) | Accessor::Inherited(number) => {
            let OptionalNumber { value, toggle, initial } = number;
            if let Some(number) = sheet.option((toggle, help), initial, value) {
                add_numbers(sheet, label, std::slice::from_mut(number));
            }
        }
        Accessor::Pair(pair) => add_numbers(sheet, label, pair),
        Accessor::Vector(vector) => add_numbers(sheet, label, AsMut::<[f32; 3]>::as_mut(vector)),
        Accessor::Choice(choice) => {
            if let Some(index) = sheet.choice(label, choice.labels(), choice.index()) {
                choice.select(index);
            }
        }
        Accessor::Pose(pose) => sheet.with_prefix(name, |sheet| sheet.pose(help, pose)),
        Accessor::Motions(motions, axes) => {
            for (motion, &axis) in motions.iter_mut().zip(axes) {
                let initial = if unit.is_angle { FRAC_PI_4 } else { INITIAL_SLIDE };
                if let Some(half) = add_motion(sheet, (axis, help), initial, motion) {
                    let label = (keys::SWINGS[0].name, "How far either way.");
                    sheet.with_prefix(axis, |sheet| add_numbers(sheet, label, std::slice::from_mut(half)));
                }
            }
        }
        Accessor::Twist { motion, centre } => add_twist(sheet, label, motion, centre),
        Accessor::Filter(filter) => {
            let presets: Vec<CollisionFilter> =
                CollisionFilter::PRESETS.iter().map(|preset| preset.1).collect();
            sheet.one_of(label, &COLLISION_PRESETS, &presets, filter);
            let tip = "Two things collide if each is in a layer that the other meets.";
            sheet.layers(("In layers", tip), &mut filter.layer);
            sheet.layers(("Meets layers", tip), &mut filter.mask);
        }
        Accessor::Group(members) => sheet.with_prefix(name, |sheet| add_all(sheet, members)),
        Accessor::OptionalGroup(mut group) => {
            let mut is_on = group.is_on();
            sheet.flag(label, &mut is_on);
            group.switch(is_on);
            add_all(sheet, group.members());
        }
        Accessor::LinearDrives(drives) => {
            for (axis, members) in ["X", "Y", "Z"].into_iter().zip(drives) {
                sheet.with_prefix(axis, |sheet| add_all(sheet, members));
            }
        }
        Accessor::AngularDrive(drive, kind) => {
            sheet.one_of(label, &["slerp", "swing and twist"], &drive.modes(), drive);
            add_all(sheet, drive.properties(kind));
        }
    }
}

/// Returns the half range, if the axis is limited.
fn add_motion<'a>(
    sheet: &mut Sheet,
    label: Label,
    initial: f32,
    motion: &'a mut Motion,
) -> Option<&'a mut f32> {
    let limited = if let Motion::Limited(_) = motion { *motion } else { Motion::Limited(initial) };
    sheet.one_of(label, &["locked", "limited", "free"], &[Motion::Locked, limited, Motion::Free], motion);
    if let Motion::Limited(half) = motion { Some(half) } else { None }
}

fn add_twist(sheet: &mut Sheet, label: Label, motion: &mut Motion, centre: &mut f32) {
    if let Some(&mut half) = add_motion(sheet, label, FRAC_PI_4, motion) {
        let before = [*centre - half, *centre + half];
        let mut range = before;
        let label = (keys::TWIST_RANGE.name, "The minimum and the maximum twist.");
        if sheet.numbers(label, NumberFormat::ANGLE, &mut range) {
            let min = range[0].clamp(before[1] - TAU, before[1]);
            (*motion, *centre) = Motion::between(min, range[1].clamp(min, min + TAU));
            *motion = Motion::Limited(motion.half_range().min(PI));
        }
    }
    if *motion != Motion::Free {
        add(sheet, twist_centre(centre));
    }
}
