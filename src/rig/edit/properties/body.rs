//! The properties of bodies and colliders.

use glam::Vec3;

use super::keys;
use crate::geometry::{CollisionFilter, Pose, Shape};
use crate::rig::edit::sheet::{Sheet, Unit};
use crate::rig::edit::{Set, colliders};
use crate::rig::{Body, Collider};

pub(super) const SHARE: Unit = Unit::new("", [0.0, 1.0], 0.005);
pub(super) const FACTOR: Unit = Unit::new("×", [0.0, 1e3], 0.01);
const RATE: Unit = Unit::new("/s", [0.0, 1e6], 0.01);
const SIZE: Unit = Unit::new("m", [2e-4, 20.0], 0.001);
const COLLISION_PRESETS: [&str; 8] =
    ["ragdoll", "level", "prop", "projectile", "debris", "controller", "none", "custom"];

pub(super) fn body(sheet: &mut Sheet, body: &mut Body) {
    sheet.group = "Mass";
    sheet.number(
        ("Mass", "The ragdoll's total follows."),
        Unit::new("kg", [1e-6, 1e9], 0.001),
        &mut body.mass,
    );
    sheet.flag(("Pinned", "Gives it infinite mass: nothing can move it."), &mut body.pinned);
    let tip = "Multiplies the inertia that its shape gives. More steadies a light body under a heavy load.";
    sheet.number(("Inertia scale", tip), Unit::new("×", [1e-3, 1e6], 0.01), &mut body.inertia_scale);
    let tip =
        "The least moment of inertia, as a share of the largest. It keeps thin limbs in their twist limits.";
    sheet.number(("Inertia floor", tip), SHARE, &mut body.inertia_floor);

    sheet.group = "Motion";
    let tip = "Off, it follows its bone, weighs on nothing and collides with nothing.";
    sheet.flag(("Simulated", tip), &mut body.simulate);
    let tip = "The share of its velocity that it loses in a second.";
    sheet.number(("Linear damping", tip), RATE, &mut body.linear_damping);
    let tip = "The share of its spin that it loses in a second.";
    sheet.number(("Angular damping", tip), RATE, &mut body.angular_damping);
    let tip = "The speed under which it lets its ragdoll fall asleep.";
    sheet.number(("Sleep threshold", tip), Unit::new("m/s", [0.0, 1e3], 0.001), &mut body.sleep_threshold);
    let tip = "The fewest sweeps over the rig's joints that project errors out, in each substep.";
    sheet.count(("Position sweeps", tip), 64.0, &mut body.min_position_iterations);
    let tip = "The fewest sweeps over the rig's joints that solve velocities, in each substep.";
    sheet.count(("Velocity sweeps", tip), 64.0, &mut body.min_velocity_iterations);
    let tip = "Multiplies the damage that shots, blasts and impacts do to it.";
    sheet.number(("Damage", tip), FACTOR, &mut body.damage_multiplier);
}

pub(super) fn collider(sheet: &mut Sheet, set: Set, collider: &mut Collider) {
    sheet.group = keys::RADIUS.group;
    shape(sheet, collider);
    let position = ("Position", "Along its bone's X, Y and Z.");
    sheet.pose([position, ("Rotation", "About its bone's X, then Y, then Z.")], &mut collider.pose);

    sheet.group = "Surface";
    if set == Set::Ragdoll {
        let tip = "A body's mass is shared among its colliders by density times volume.";
        sheet.number(("Density", tip), Unit::new("kg/m³", [1e-3, 1e6], 1.0), &mut collider.density);
        let label = ("Own friction", "Off, a contact has the other side's friction, or the world's.");
        if let Some(friction) = sheet.option(label, 0.6, &mut collider.material.friction) {
            let tip = "A contact has the geometric mean of its two sides' coefficients.";
            sheet.number(("Friction", tip), Unit::new("", [0.0, 100.0], 0.005), friction);
        }
        let tip = "The speed of a rebound over that of the impact. A contact has the larger of the two.";
        sheet.number(("Restitution", tip), SHARE, &mut collider.material.restitution);
    }
    let presets: Vec<CollisionFilter> =
        COLLISION_PRESETS.iter().filter_map(|name| CollisionFilter::preset(name).ok()).collect();
    let label = ("Collision preset", "Sets the layers that it is in, and those that it meets.");
    sheet.one_of(label, &COLLISION_PRESETS, &presets, &mut collider.filter);
    let tip = "Two things collide if each is in a layer that the other meets.";
    sheet.layers(("In layers", tip), &mut collider.filter.layer);
    sheet.layers(("Meets layers", tip), &mut collider.filter.mask);
}

/// A change that would leave a hull flat is passed over.
fn shape(sheet: &mut Sheet, collider: &mut Collider) {
    let kind = colliders::KIND_NAMES.iter().position(|&name| name == collider.shape.name()).unwrap_or(0);
    let label = ("Type", "Another type keeps about the same size. Capsules and spheres are the fastest.");
    if let Some(new) = sheet.choice(label, &colliders::KIND_NAMES, kind) {
        let _ = colliders::convert(collider, colliders::KINDS[new]);
    }
    let (radius_label, size_label) =
        ((keys::RADIUS.name, "From its axis or centre."), ("Size", "Along its own axes."));
    match &mut collider.shape {
        Shape::Sphere { radius } => drop(sheet.number(radius_label, SIZE, radius)),
        Shape::Capsule { half_length, radius } => {
            sheet.number(radius_label, SIZE, radius);
            let label = ("Height", "Between the centres of its caps.");
            sheet.number(label, Unit::new("m", [0.0, 40.0], 0.001).doubled(), half_length);
        }
        Shape::Cylinder { half_length, radius } => {
            sheet.number(radius_label, SIZE, radius);
            sheet.number(("Height", "Between its ends."), SIZE.doubled(), half_length);
        }
        Shape::Box { half_extents } => drop(sheet.vector(size_label, SIZE.doubled(), half_extents)),
        Shape::Hull(_) => {
            let [low, high] = collider.shape.bounds(Pose::IDENTITY);
            let mut size: Vec3 = high - low;
            if sheet.vector(size_label, SIZE, &mut size) {
                let _ = colliders::resize(collider, size / (high - low));
            }
        }
    }
}
