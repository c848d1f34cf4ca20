//! Refuses rigs that the solver cannot run, naming the part and the setting.

use std::collections::HashSet;
use std::f32::consts::PI;
use std::ops::RangeInclusive;

use super::{Body, Joint, MAX_PARTS, Motion, Rig};
use crate::io::{Error, Result, check_range};

const MASS_KG: RangeInclusive<f32> = 1e-6..=1e9;
const RADIUS_M: RangeInclusive<f32> = 1e-4..=20.0;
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
        Ok(())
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
    if body.colliders.len() != 1 {
        return Err(Error::input(format!("has {} colliders, and must have one", body.colliders.len())));
    }
    if !body.rest.is_valid() || !body.mass_frame().is_valid() {
        return Err(Error::input("a pose is not finite, or its rotation is not a unit quaternion"));
    }
    let (half_length, radius) = body.capsule_size();
    check_range("radius", radius, RADIUS_M)?;
    check_range("half_length", half_length, 0.0..=*RADIUS_M.end())?;
    check_range("mass", body.mass, MASS_KG)?;
    check_range("inertia_scale", body.inertia_scale, 1e-3..=1e6)?;
    check_range("inertia_floor", body.inertia_floor, 0.0..=1.0)?;
    check_range("linear_damping", body.linear_damping, NOT_NEGATIVE)?;
    check_range("angular_damping", body.angular_damping, NOT_NEGATIVE)
}

fn validate_joint(joint: &Joint) -> Result<()> {
    if !joint.parent_frame.is_valid() || !joint.child_frame.is_valid() {
        return Err(Error::input("a frame is not finite, or its rotation is not a unit quaternion"));
    }
    for (name, motion) in
        [("swing about Y", joint.swing[0]), ("swing about Z", joint.swing[1]), ("twist", joint.twist)]
    {
        match motion {
            Motion::Limited(half) if half < 0.0 => {
                return Err(Error::input(format!("the minimum of the {name} is above its maximum")));
            }
            Motion::Limited(half) => check_range(&format!("half the range of the {name}"), half, 0.0..=PI)?,
            Motion::Locked | Motion::Free => {}
        }
    }
    check_range("twist_centre", joint.twist_centre, -2.0 * PI..=2.0 * PI)?;
    check_range("friction", joint.friction, NOT_NEGATIVE)
}
