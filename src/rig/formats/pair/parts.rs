//! The attributes and children of bodies and joints. The names are those of the scene keys.

use glam::{EulerRot, Quat, Vec3};

use super::colliders;
use super::form::{Form, differences};
use super::values::{Degrees, Value};
use crate::error::Result;
use crate::geometry::{CollisionFilter, Pose};
use crate::io::xml::Element;
use crate::rig::{
    AngularDrive, Body, ControlJoint, ControlTarget, Drive, Joint, JointSettings, LimitResponse, Motion,
};

/// What a `<body>` that says nothing stands for.
pub(super) fn plain_body(bone: &str) -> Body {
    Body::of_colliders(bone, Pose::IDENTITY, Vec::new())
}

/// What a `<joint>` that says nothing stands for.
pub(super) fn plain_joint(parent: usize, child: usize) -> Joint {
    Joint::ball(parent, child, Pose::IDENTITY, Pose::IDENTITY)
}

/// `filter` is the bone's collision preset.
pub(super) fn body(form: &mut Form, body: &mut Body, filter: CollisionFilter) -> Result<()> {
    form.value("mass", &mut body.mass)?;
    form.value("pinned", &mut body.pinned)?;
    form.value("inertia_scale", &mut body.inertia_scale)?;
    form.value("inertia_floor", &mut body.inertia_floor)?;
    form.value("linear_damping", &mut body.linear_damping)?;
    form.value("angular_damping", &mut body.angular_damping)?;
    form.value("sleep_threshold", &mut body.sleep_threshold)?;
    form.value("min_position_iterations", &mut body.min_position_iterations)?;
    form.value("min_velocity_iterations", &mut body.min_velocity_iterations)?;
    form.value("damage_multiplier", &mut body.damage_multiplier)?;
    form.value("simulate", &mut body.simulate)?;
    form.child("rest", |form| pose(form, &mut body.rest))?;
    colliders::set(form, "colliders", &mut body.colliders, filter)?;
    colliders::set(form, "hit_colliders", &mut body.hit_colliders, CollisionFilter::default())?;
    colliders::set(form, "cloth_colliders", &mut body.cloth_colliders, CollisionFilter::default())?;
    optional_control(form, &mut body.control)
}

pub(super) fn joint(form: &mut Form, joint: &mut Joint) -> Result<()> {
    form.child("parent_frame", |form| pose(form, &mut joint.parent_frame))?;
    form.child("child_frame", |form| pose(form, &mut joint.child_frame))?;
    settings(form, &mut joint.settings)?;
    form.value("collide", &mut joint.collide)?;
    form.value("mass_scale", &mut joint.mass_scale)?;
    form.value("inertia_scale", &mut joint.inertia_scale)?;
    form.value("parent_dominates", &mut joint.parent_dominates)?;
    form.value("on_activation", &mut joint.on_activation)?;
    form.value("motor_springs", &mut joint.motor_springs)?;
    form.child("motor", |form| drive(form, &mut joint.motor))
}

/// A rotation is written as a quaternion, which is exact. By hand, `angles` are easier.
pub(super) fn pose(form: &mut Form, pose: &mut Pose) -> Result<()> {
    form.value("position", &mut pose.position)?;
    form.value("rotation", &mut pose.rotation)?;
    form.allow(&["angles"]);
    let Some(element) = form.source() else { return Ok(()) };
    if let Some(degrees) = element.read("angles", Vec3::from_text)? {
        if element.get("rotation").is_some() {
            return Err(element.error("has both `rotation` and `angles`; leave one out"));
        }
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        pose.rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
    }
    Ok(())
}

fn optional_control(form: &mut Form, control: &mut Option<ControlJoint>) -> Result<()> {
    let describe = |form: &mut Form, control: &mut ControlJoint| {
        form.child("frame", |form| pose(form, &mut control.frame))?;
        settings(form, &mut control.settings)
    };
    if form.source().is_none() {
        let head =
            Element::new("control").with("to", control.as_ref().map(|control| control.target).to_text());
        let plain = ControlJoint::new(ControlTarget::Bone);
        let full = |control: &ControlJoint| Form::write("", |form| describe(form, &mut control.clone()));
        form.add(differences(head, full(control.as_ref().unwrap_or(&plain)), &full(&plain)));
        return Ok(());
    }
    let Some(element) = form.only_child("control")? else { return Ok(()) };
    element.required("to")?;
    Form::read(element, |form| {
        let mut target: Option<ControlTarget> = None;
        form.value("to", &mut target)?;
        *control = target.map(ControlJoint::new);
        control.iter_mut().try_for_each(|control| describe(form, control))
    })
}

fn settings(form: &mut Form, settings: &mut JointSettings) -> Result<()> {
    form.value("linear", &mut settings.linear)?;
    form.angles("swing", settings.swing.each_mut())?;
    twist(form, settings)?;
    form.value("friction", &mut settings.friction)?;
    form.value("break_force", &mut settings.break_force)?;
    form.value("break_torque", &mut settings.break_torque)?;
    form.value("projection", &mut settings.projection)?;
    form.value("springs", &mut settings.springs)?;
    form.value("target_velocity", &mut settings.target_velocity)?;
    form.angles("target_spin", AsMut::<[f32; 3]>::as_mut(&mut settings.target_spin).each_mut())?;
    form.child("linear_limit", |form| limit(form, &mut settings.linear_limit, false))?;
    form.child("swing_limit", |form| limit(form, &mut settings.swing_limit, true))?;
    form.child("twist_limit", |form| limit(form, &mut settings.twist_limit, true))?;
    for (name, along) in ["x_drive", "y_drive", "z_drive"].into_iter().zip(&mut settings.linear_drives) {
        form.child(name, |form| drive(form, along))?;
    }
    angular_drive(form, &mut settings.angular_drive)?;
    form.child("target", |form| pose(form, &mut settings.target))
}

/// The twist is its least and greatest angle, or its extent either way from `twist_centre`.
fn twist(form: &mut Form, settings: &mut JointSettings) -> Result<()> {
    let range: Option<[f32; 2]> = match form.source() {
        Some(element) => {
            let is_range = element.get("twist").is_some_and(|text| text.split_whitespace().count() > 1);
            if is_range && element.get("twist_centre").is_some() {
                return Err(
                    element.error("`twist` has its own minimum and maximum, and takes no `twist_centre`")
                );
            }
            is_range.then_some([0.0; 2])
        }
        None => round_twist_range(settings),
    };
    let Some(mut range) = range else {
        form.angles("twist", [&mut settings.twist])?;
        return form.angles("twist_centre", [&mut settings.twist_centre]);
    };
    form.angles("twist", range.each_mut())?;
    settings.set_twist(range[0], range[1]);
    Ok(())
}

/// The twist's ends, if they are round numbers of degrees that give exactly this twist.
fn round_twist_range(settings: &JointSettings) -> Option<[f32; 2]> {
    let Motion::Limited(half) = settings.twist else { return None };
    let end =
        |offset: f32| Degrees::from_text(&format!("{:.3}", (settings.twist_centre + offset).to_degrees()));
    let (Degrees::<f32>(min), Degrees::<f32>(max)) = (end(-half).ok()?, end(half).ok()?);
    let mut again = settings.clone();
    again.set_twist(min, max);
    (again == *settings).then_some([min, max])
}

fn limit(form: &mut Form, limit: &mut LimitResponse, is_angular: bool) -> Result<()> {
    form.value("soft", &mut limit.soft)?;
    form.value("restitution", &mut limit.restitution)?;
    if is_angular {
        form.angles("bounce_threshold", [&mut limit.bounce_threshold])?;
    } else {
        form.value("bounce_threshold", &mut limit.bounce_threshold)?;
    }
    form.value("active_ratio", &mut limit.active_ratio)
}

/// The children that are given choose the kind of drive.
fn angular_drive(form: &mut Form, angular: &mut AngularDrive) -> Result<()> {
    let slerp = form.only_child("slerp_drive")?;
    let split = form.only_child("swing_drive")?.or(form.only_child("twist_drive")?);
    match (slerp, split, *angular) {
        (Some(slerp), Some(_), _) => {
            return Err(slerp.error("cannot be used with <swing_drive> or <twist_drive>"));
        }
        (Some(_), _, AngularDrive::SwingTwist { .. }) => *angular = AngularDrive::Slerp(Drive::default()),
        (_, Some(_), AngularDrive::Slerp(_)) => {
            *angular = AngularDrive::SwingTwist { swing: Drive::default(), twist: Drive::default() };
        }
        _ => {}
    }
    match angular {
        AngularDrive::Slerp(slerp) => form.child("slerp_drive", |form| drive(form, slerp)),
        AngularDrive::SwingTwist { swing, twist } => {
            form.child("swing_drive", |form| drive(form, swing))?;
            form.child("twist_drive", |form| drive(form, twist))
        }
    }
}

fn drive(form: &mut Form, drive: &mut Drive) -> Result<()> {
    form.value("stiffness", &mut drive.spring.stiffness)?;
    form.value("damping", &mut drive.spring.damping)?;
    form.value("max_force", &mut drive.max_force)
}
