//! Applies the properties that a table sets to a part. A key that is left out changes nothing.

use glam::Vec3;

use crate::rig::Motion;
use crate::rig::properties::{Accessor, Property, twist_centre};
use crate::scene::schema::{LAYER, MASK, Overrides, Setting, Vector};

pub(super) fn set<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}

impl Overrides {
    /// Keys that are not among `properties` are ignored, since one table may set those of several parts.
    pub(super) fn apply(&self, properties: Vec<Property<'_>>) {
        properties.into_iter().for_each(|property| self.apply_one(property));
    }

    fn apply_one(&self, Property { name, accessor, unit, .. }: Property<'_>) {
        let stored = |number: f32| unit.to_stored(number);
        let stored_motion = |motion: Motion| match motion {
            Motion::Limited(half) => Motion::Limited(stored(half)),
            other => other,
        };
        match (accessor, self.get(name)) {
            // These three have more keys than their own name.
            (Accessor::Twist { motion, centre }, twist) => {
                self.apply_one(twist_centre(centre));
                match twist {
                    Some(Setting::Motions(new)) => *motion = stored_motion(new[0]),
                    Some(&Setting::Interval([min, max])) => {
                        (*motion, *centre) = Motion::between(stored(min), stored(max))
                    }
                    _ => {}
                }
            }
            (Accessor::Filter(filter), preset) => {
                if let Some(&Setting::Filter(preset)) = preset {
                    *filter = preset;
                }
                self.apply(vec![
                    Property::new(LAYER, &mut filter.layer),
                    Property::new(MASK, &mut filter.mask),
                ]);
            }
            (Accessor::AngularDrive(drive, kind), _) => {
                for mut mode in drive.modes() {
                    if mode.properties(kind).iter().any(|member| self.has(member.name)) {
                        self.apply(mode.properties(kind));
                        *drive = mode;
                    }
                }
            }
            (_, None) => {}
            (Accessor::Flag(flag), Some(&Setting::Flag(new))) => *flag = new,
            (Accessor::Count(count), Some(&Setting::Integer(new))) => *count = new,
            (Accessor::Number(number), Some(&Setting::Number(new))) => *number = stored(new),
            (Accessor::Optional(number) | Accessor::Inherited(number), Some(&Setting::Number(new))) => {
                *number.value = Some(stored(new));
            }
            (Accessor::Optional(number), Some(Setting::Off)) => *number.value = None,
            (Accessor::Pair(pair), Some(Setting::Numbers(new))) => *pair = [new[0], new[1]].map(stored),
            (Accessor::Vector(vector), Some(Setting::Numbers(new))) => {
                *vector = Vec3::from_slice(new).map(stored)
            }
            (Accessor::Choice(choice), Some(&Setting::Choice(index))) => choice.select(index),
            (Accessor::Pose(pose), Some(Setting::Frame(frame))) => {
                set(&mut pose.position, frame.position.map(Vector::as_vec3));
                set(&mut pose.rotation, frame.rotation.map(Vector::as_rotation));
            }
            (Accessor::Motions(motions, _), Some(Setting::Motions(new))) => {
                motions.iter_mut().zip(new).for_each(|(motion, &new)| *motion = stored_motion(new));
            }
            (Accessor::Group(members), Some(Setting::Table(table))) => table.apply(members),
            (Accessor::OptionalGroup(mut group), Some(Setting::Table(table))) => {
                group.reset();
                table.apply(group.members());
            }
            (Accessor::OptionalGroup(mut group), Some(Setting::Off)) => group.switch(false),
            (Accessor::LinearDrives(drives), Some(Setting::Tables(tables))) => {
                tables.iter().zip(drives).for_each(|(table, members)| table.apply(members));
            }
            (_, Some(setting)) => unreachable!("`{name}` was read as {setting:?}, which is not of its kind"),
        }
    }
}
