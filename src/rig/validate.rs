//! Refuses rigs that the solver cannot run, naming the part and the setting.

use std::collections::HashSet;
use std::f32::consts::PI;
use std::ops::RangeInclusive;

use super::{
    Body, ControlJoint, DEFAULT_PRESET, Drive, Joint, JointSettings, LimitResponse, MAX_PARTS, Motion,
    Preset, Rig, Spring,
};
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;

const MASS_KG: RangeInclusive<f32> = 1e-6..=1e9;
const FORCE: RangeInclusive<f32> = 0.0..=1e12;
const LONGEST_SLIDE_M: f32 = 1e3;
const MAX_ITERATIONS: u32 = 64;
pub(super) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;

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
        return Err(Error::input("its pose is not finite, or its rotation is not a unit quaternion"));
    }
    check_range("mass", body.mass, MASS_KG)?;
    check_range("inertia_scale", body.inertia_scale, 1e-3..=1e6)?;
    check_range("inertia_floor", body.inertia_floor, 0.0..=1.0)?;
    check_range("linear_damping", body.linear_damping, NOT_NEGATIVE)?;
    check_range("angular_damping", body.angular_damping, NOT_NEGATIVE)?;
    check_range("damage_multiplier", body.damage_multiplier, NOT_NEGATIVE)?;
    check_range("sleep_threshold", body.sleep_threshold, NOT_NEGATIVE)?;
    check_range("min_position_iterations", body.min_position_iterations, 0..=MAX_ITERATIONS)?;
    check_range("min_velocity_iterations", body.min_velocity_iterations, 0..=MAX_ITERATIONS)?;
    let control = |control: &ControlJoint| {
        validate_frames(&[control.frame]).and_then(|()| validate_settings(&control.settings))
    };
    body.control.iter().try_for_each(control).map_err(|error| error.at("control joint"))
}

fn validate_frames(frames: &[Pose]) -> Result<()> {
    if !frames.iter().all(|frame| frame.is_valid()) {
        return Err(Error::input(
            "a frame or target is not finite, or its rotation is not a unit quaternion",
        ));
    }
    Ok(())
}

fn validate_joint(joint: &Joint) -> Result<()> {
    validate_frames(&[joint.parent_frame, joint.child_frame])?;
    joint.mass_scale.iter().try_for_each(|&scale| check_range("mass_scale", scale, 0.0..=1e3))?;
    joint.inertia_scale.iter().try_for_each(|&scale| check_range("inertia_scale", scale, 0.0..=1e3))?;
    validate_drive(joint.motor).map_err(|error| error.at("motor"))?;
    validate_settings(&joint.settings)
}

fn validate_settings(settings: &JointSettings) -> Result<()> {
    let angular = [
        ("swing about Y", settings.swing[0]),
        ("swing about Z", settings.swing[1]),
        ("twist", settings.twist),
    ];
    let linear = settings.linear.map(|motion| ("linear extent", motion, LONGEST_SLIDE_M));
    for (name, motion, most) in angular.map(|(name, motion)| (name, motion, PI)).into_iter().chain(linear) {
        match motion {
            Motion::Limited(half) if half < 0.0 => {
                return Err(Error::input(format!("the minimum of the {name} is above its maximum")));
            }
            Motion::Limited(half) => check_range(&format!("half the range of the {name}"), half, 0.0..=most)?,
            Motion::Locked | Motion::Free => {}
        }
    }
    check_range("twist_centre", settings.twist_centre, -2.0 * PI..=2.0 * PI)?;
    check_range("friction", settings.friction, FORCE)?;
    check_range("break_force", settings.break_force.unwrap_or(1.0), 1e-9..=*FORCE.end())?;
    check_range("break_torque", settings.break_torque.unwrap_or(1.0), 1e-9..=*FORCE.end())?;
    let tolerance = settings.projection.unwrap_or_default();
    check_range("the linear tolerance of projection", tolerance.linear, NOT_NEGATIVE)?;
    check_range("the angular tolerance of projection", tolerance.angular, NOT_NEGATIVE)?;
    for (name, response) in
        ["linear_limit", "swing_limit", "twist_limit"].into_iter().zip(settings.responses())
    {
        validate_response(response).map_err(|error| error.at(name))?;
    }
    settings
        .linear_drives
        .into_iter()
        .try_for_each(validate_drive)
        .map_err(|error| error.at("linear drive"))?;
    settings
        .angular_drive
        .per_axis()
        .into_iter()
        .try_for_each(validate_drive)
        .map_err(|error| error.at("angular drive"))?;
    check_range(
        "the target's speed",
        settings.target_velocity.length() + settings.target_spin.length(),
        NOT_NEGATIVE,
    )?;
    validate_frames(&[settings.target])
}

fn validate_response(response: LimitResponse) -> Result<()> {
    validate_spring(response.soft.unwrap_or_default())?;
    check_range("restitution", response.restitution, 0.0..=1.0)?;
    if response.soft.is_some() && response.restitution > 0.0 {
        return Err(Error::input("a soft limit rebounds by its spring, and takes no restitution"));
    }
    check_range("bounce_threshold", response.bounce_threshold, NOT_NEGATIVE)?;
    check_range("active_ratio", response.active_ratio, 0.0..=1.0)
}

fn validate_drive(drive: Drive) -> Result<()> {
    validate_spring(drive.spring)?;
    check_range("max_force", drive.max_force.unwrap_or(0.0), FORCE)
}

fn validate_spring(spring: Spring) -> Result<()> {
    check_range("stiffness", spring.stiffness, FORCE)?;
    check_range("damping", spring.damping, FORCE)
}
