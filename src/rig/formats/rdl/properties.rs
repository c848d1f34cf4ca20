//! How each kind of property is written as attributes and child elements.

use glam::{EulerRot, Quat, Vec3};

use super::codec::Codec;
use super::values::{Degrees, NONE, Value, parse_choice};
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::io::xml::parse_numbers;
use crate::rig::properties::{Accessor, OptionalNumber, Property, twist_centre};
use crate::rig::{AngularDrive, Drive, Motion, SpringKind};

pub(super) const LINEAR_DRIVES: [&str; 3] = ["x_drive", "y_drive", "z_drive"];

impl Codec<'_> {
    pub(super) fn properties(&mut self, properties: Vec<Property<'_>>) -> Result<()> {
        properties.into_iter().try_for_each(|property| self.property(property))
    }

    fn property(&mut self, Property { name, accessor, unit, .. }: Property<'_>) -> Result<()> {
        match accessor {
            Accessor::Flag(flag) => self.value(name, flag),
            Accessor::Count(count) => self.value(name, count),
            Accessor::Number(angle) if unit.is_angle => self.list(name, std::slice::from_mut(angle), true),
            Accessor::Number(number) => self.value(name, number),
            Accessor::Optional(OptionalNumber { value, .. })
            | Accessor::Inherited(OptionalNumber { value, .. }) => {
                if !unit.is_angle {
                    return self.value(name, value);
                }
                let mut angle = value.map(Degrees);
                self.value(name, &mut angle).map(|()| *value = angle.map(|angle| angle.0))
            }
            Accessor::Pair(pair) => self.list(name, pair, unit.is_angle),
            Accessor::Vector(angles) if unit.is_angle => {
                self.list(name, AsMut::<[f32; 3]>::as_mut(angles), true)
            }
            Accessor::Vector(vector) => self.value(name, vector),
            Accessor::Choice(choice) => {
                let names = choice.names();
                let read =
                    self.attribute(name, || names[choice.index()].into(), |text| parse_choice(text, names))?;
                read.into_iter().for_each(|index| choice.select(index));
                Ok(())
            }
            Accessor::Pose(pose) => self.child(name, |codec| codec.pose(pose)),
            Accessor::Motions(motions, _) => self.list(name, motions, unit.is_angle),
            Accessor::Twist { motion, centre } => self.twist(name, motion, centre),
            Accessor::Filter(filter) => self.value(name, filter),
            Accessor::Group(members) => self.child(name, |codec| codec.properties(members)),
            Accessor::OptionalGroup(mut group) => {
                let text = self.source().is_none().then(|| members_text(group.members()));
                let parse = |text: &str| {
                    if text.trim() == NONE {
                        group.switch(false);
                        return Ok(());
                    }
                    group.reset();
                    parse_members(text, group.members())
                };
                self.attribute(name, || text.unwrap_or_default(), parse).map(drop)
            }
            Accessor::LinearDrives(drives) => (LINEAR_DRIVES.into_iter().zip(drives))
                .try_for_each(|(name, members)| self.child(name, |codec| codec.properties(members))),
            Accessor::AngularDrive(drive, kind) => self.angular_drive(drive, kind),
        }
    }

    /// A rotation is written as a quaternion, which is exact. `angles` are for files that are written by hand.
    pub(super) fn pose(&mut self, pose: &mut Pose) -> Result<()> {
        self.value("position", &mut pose.position)?;
        self.value("rotation", &mut pose.rotation)?;
        self.allow(&["angles"]);
        let Some(element) = self.source() else { return Ok(()) };
        if let Some(degrees) = element.read("angles", Vec3::from_text)? {
            if element.get("rotation").is_some() {
                return Err(element.error("has both `rotation` and `angles`; leave one out"));
            }
            let [x, y, z] = degrees.to_array().map(f32::to_radians);
            pose.rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
        }
        Ok(())
    }

    /// A twist is given by its minimum and maximum, or by its half range and its centre.
    fn twist(&mut self, name: &'static str, motion: &mut Motion, centre: &mut f32) -> Result<()> {
        let range: Option<[f32; 2]> = match self.source() {
            Some(element) => {
                let is_range = element.get(name).is_some_and(|text| text.split_whitespace().count() > 1);
                if is_range && element.get("twist_centre").is_some() {
                    return Err(
                        element.error("`twist` has its own minimum and maximum, and takes no `twist_centre`")
                    );
                }
                is_range.then_some([0.0; 2])
            }
            None => round_range(*motion, *centre),
        };
        let Some(mut range) = range else {
            self.list(name, std::slice::from_mut(motion), true)?;
            return self.property(twist_centre(centre));
        };
        self.list(name, &mut range, true)?;
        (*motion, *centre) = Motion::between(range[0], range[1]);
        Ok(())
    }

    /// The children that are present select the mode.
    fn angular_drive(&mut self, drive: &mut AngularDrive, kind: SpringKind) -> Result<()> {
        let slerp = self.only_child("slerp_drive")?;
        let split = self.only_child("swing_drive")?.or(self.only_child("twist_drive")?);
        match (slerp, split, *drive) {
            (Some(slerp), Some(_), _) => {
                return Err(slerp.error("cannot be used with <swing_drive> or <twist_drive>"));
            }
            (Some(_), _, AngularDrive::SwingTwist { .. }) => *drive = AngularDrive::Slerp(Drive::default()),
            (_, Some(_), AngularDrive::Slerp(_)) => {
                *drive = AngularDrive::SwingTwist { swing: Drive::default(), twist: Drive::default() };
            }
            _ => {}
        }
        self.properties(drive.properties(kind))
    }
}

/// The ends of a twist, if round numbers of degrees reproduce it exactly.
fn round_range(motion: Motion, centre: f32) -> Option<[f32; 2]> {
    let Motion::Limited(half) = motion else { return None };
    let end = |offset: f32| Degrees::from_text(&format!("{:.3}", (centre + offset).to_degrees()));
    let (Degrees::<f32>(min), Degrees::<f32>(max)) = (end(-half).ok()?, end(half).ok()?);
    (Motion::between(min, max) == (motion, centre)).then_some([min, max])
}

/// Each member of an optional group, and whether it is an angle.
fn numbers_of(members: Vec<Property<'_>>) -> impl Iterator<Item = (&mut f32, bool)> {
    members.into_iter().map(|member| match member.accessor {
        Accessor::Number(number) => (number, member.unit.is_angle),
        _ => unreachable!("an optional group holds only plain numbers"),
    })
}

fn members_text(members: Vec<Property<'_>>) -> String {
    let word = |(number, is_angle): (&mut f32, bool)| match is_angle {
        true => Degrees(*number).to_text(),
        false => number.to_text(),
    };
    let words: Vec<String> = numbers_of(members).map(word).collect();
    if words.is_empty() { NONE.to_owned() } else { words.join(" ") }
}

fn parse_members(text: &str, members: Vec<Property<'_>>) -> Result<()> {
    let count = parse_numbers::<f32>(text)?.len();
    if count != members.len() {
        return Err(Error::input(format!("needs {} numbers, and has {count}", members.len())));
    }
    for ((number, is_angle), word) in numbers_of(members).zip(text.split_whitespace()) {
        *number = if is_angle { Degrees::<f32>::from_text(word)?.0 } else { f32::from_text(word)? };
    }
    Ok(())
}
