//! Refuses rigs that the solver cannot run, naming the part and the setting.
//!
//! Ranges come from the property table. Only the rules that involve several properties are written here.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::properties::{Accessor, NOT_NEGATIVE, OptionalNumber, Property, twist_centre};
use super::{
    Body, Collider, ControlJoint, DEFAULT_PRESET, Joint, JointSettings, MAX_PARTS, Motion, Preset, Rig,
};
use crate::error::{Error, Result, check_range};

const INVALID_POSE: &str = "its pose is not finite, or its rotation is not a unit quaternion";

impl Rig {
    /// Checks that every index and number is one that the solver can use.
    pub fn validate(&self) -> Result<()> {
        check_range("the number of bodies", self.bodies.len(), 1..=MAX_PARTS)?;
        check_range("the number of joints", self.joints.len(), 0..=MAX_PARTS)?;
        let mut names: HashSet<&str> = HashSet::new();
        for body in &self.bodies {
            let unique =
                names.insert(&body.bone).then_some(()).ok_or(Error::input("two bodies have this name"));
            unique
                .and_then(|()| validate_body(body))
                .map_err(|error| error.at(format!("body `{}`", body.bone)))?;
        }
        for (index, joint) in self.joints.iter().enumerate() {
            self.validate_pair([joint.parent, joint.child])
                .map_err(|error| error.at(format!("joint {index}")))?;
            validate_joint(joint)
                .map_err(|error| error.at(format!("joint of `{}`", self.bodies[joint.child].bone)))?;
        }
        for (index, &pair) in self.exclusions.iter().enumerate() {
            self.validate_pair(pair).map_err(|error| error.at(format!("exclusion {index}")))?;
        }
        self.validate_presets()
    }

    fn validate_presets(&self) -> Result<()> {
        let mut names: HashSet<&str> = HashSet::from([DEFAULT_PRESET]);
        let in_preset = |preset: &Preset, error: Error| error.at(format!("preset `{}`", preset.name));
        for preset in &self.presets {
            let keeps_body = |(index, body): &(usize, Body)| {
                self.bodies
                    .get(*index)
                    .is_some_and(|old| old.bone == body.bone && old.mass_frame() == body.mass_frame())
            };
            let keeps_joint = |(index, joint): &(usize, Joint)| {
                self.joints
                    .get(*index)
                    .is_some_and(|old| (old.parent, old.child) == (joint.parent, joint.child))
            };
            if !names.insert(&preset.name) {
                return Err(in_preset(preset, Error::input("that name is taken")));
            }
            if !preset.bodies.iter().all(keeps_body) || !preset.joints.iter().all(keeps_joint) {
                let cause = "it can only replace a body on its bone and centre of mass, and a joint between its bodies";
                return Err(in_preset(preset, Error::input(cause)));
            }
        }
        let variants = self.variants().into_iter().skip(1);
        self.presets
            .iter()
            .zip(variants)
            .try_for_each(|(preset, rig)| rig.validate().map_err(|error| in_preset(preset, error)))
    }

    fn validate_pair(&self, [a, b]: [usize; 2]) -> Result<()> {
        check_range("a body index", a.max(b), 0..=self.bodies.len() - 1)?;
        if a == b {
            return Err(Error::input(format!("names body `{}` twice", self.bodies[a].bone)));
        }
        Ok(())
    }
}

fn validate_body(body: &Body) -> Result<()> {
    let sets = [("", &body.colliders), ("hit ", &body.hit_colliders), ("cloth ", &body.cloth_colliders)];
    for (set, colliders) in sets {
        check_range(&format!("the number of {set}colliders"), colliders.len(), 0..=MAX_PARTS)?;
        for (index, collider) in colliders.iter().enumerate() {
            collider.validate().map_err(|error| error.at(format!("{set}collider {index}")))?;
        }
    }
    if !body.rest.is_valid() {
        return Err(Error::input(INVALID_POSE));
    }
    let mut body = body.clone();
    validate_properties(body.properties())?;
    let control = |control: &mut ControlJoint| {
        validate_settings(&control.settings).and_then(|()| validate_properties(control.properties()))
    };
    body.control.iter_mut().try_for_each(control).map_err(|error| error.at("control joint"))
}

impl Collider {
    pub(crate) fn validate(&self) -> Result<()> {
        if !self.pose.is_valid() {
            return Err(Error::input(INVALID_POSE));
        }
        self.shape.validate()?;
        validate_properties(self.clone().properties())
    }
}

fn validate_joint(joint: &Joint) -> Result<()> {
    validate_settings(&joint.settings)?;
    validate_properties(joint.clone().properties())
}

fn validate_settings(settings: &JointSettings) -> Result<()> {
    for (name, limit) in ["linear_limit", "swing_limit", "twist_limit"].into_iter().zip(settings.responses())
    {
        if limit.soft.is_some() && limit.restitution > 0.0 {
            return Err(
                Error::input("a soft limit rebounds by its spring, and takes no restitution").at(name)
            );
        }
    }
    let speed = settings.target_velocity.length() + settings.target_spin.length();
    check_range("the target's speed", speed, NOT_NEGATIVE)
}

fn validate_properties(properties: Vec<Property<'_>>) -> Result<()> {
    properties.into_iter().try_for_each(validate_property)
}

fn validate_property(Property { accessor, range, unit, subject, .. }: Property<'_>) -> Result<()> {
    let check = |numbers: &[f32]| numbers.iter().try_for_each(|&it| check_range(subject, it, range.clone()));
    let check_group = |members| validate_properties(members).map_err(|error| error.at(subject));
    match accessor {
        Accessor::Flag(_) | Accessor::Choice(_) | Accessor::Filter(_) => Ok(()),
        Accessor::Count(count) => check_range(subject, *count, *range.start() as u32..=*range.end() as u32),
        Accessor::Number(number) => check(&[*number]),
        Accessor::Optional(OptionalNumber { value, .. })
        | Accessor::Inherited(OptionalNumber { value, .. }) => check(value.as_slice()),
        Accessor::Pair(pair) => check(pair),
        Accessor::Vector(vector) => check(&vector.to_array()),
        Accessor::Pose(pose) if pose.is_valid() => Ok(()),
        Accessor::Pose(_) => {
            Err(Error::input("a frame or target is not finite, or its rotation is not a unit quaternion"))
        }
        Accessor::Motions(motions, labels) => motions.iter().zip(labels).try_for_each(|(&motion, label)| {
            let axis = &label[label.len() - 1..];
            match unit.is_angle {
                true => validate_motion(format_args!("{subject} about {axis}"), motion, &range),
                false => validate_motion(subject, motion, &range),
            }
        }),
        Accessor::Twist { motion, centre } => {
            validate_motion(subject, *motion, &range).and_then(|()| validate_property(twist_centre(centre)))
        }
        Accessor::Group(members) => check_group(members),
        Accessor::OptionalGroup(mut group) => validate_properties(group.members()),
        Accessor::LinearDrives(drives) => drives.into_iter().try_for_each(check_group),
        Accessor::AngularDrive(drive, kind) => validate_properties(drive.properties(kind)),
    }
}

fn validate_motion(name: impl std::fmt::Display, motion: Motion, range: &RangeInclusive<f32>) -> Result<()> {
    match motion {
        Motion::Limited(half) if half < 0.0 => {
            Err(Error::input(format!("the minimum of the {name} is above its maximum")))
        }
        Motion::Limited(half) => check_range(&format!("half the range of the {name}"), half, range.clone()),
        Motion::Locked | Motion::Free => Ok(()),
    }
}
