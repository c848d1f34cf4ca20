//! The properties that joints and control joints do not share.

use super::body::FACTOR;
use super::settings::{self, DriveLabels};
use crate::rig::edit::sheet::Sheet;
use crate::rig::{ControlJoint, ControlTarget, Joint, OnActivation};

const IN_BONE: &str = "The anchor, along the bone's X, Y and Z.";

pub(super) fn joint(sheet: &mut Sheet, joint: &mut Joint) {
    settings::limits(sheet, &mut joint.settings);

    sheet.group = "Holding";
    sheet.flag(("Bodies collide", "Whether its two bodies collide while it holds."), &mut joint.collide);
    settings::holding(sheet, &mut joint.settings);
    let label = ("On activation", "What becomes of it when its child starts to be simulated.");
    let outcomes = [OnActivation::Keep, OnActivation::Stiff, OnActivation::Broken];
    sheet.one_of(label, &["keep", "set stiff", "break off"], &outcomes, &mut joint.on_activation);
    let tip = "The parent moves the child, and is never moved by it.";
    sheet.flag(("Parent dominates", tip), &mut joint.parent_dominates);
    let tip =
        "For this joint alone, multiplies the inverse mass of the parent and of the child. 0 is infinite.";
    sheet.numbers(("Mass scale", tip), FACTOR, &mut joint.mass_scale);
    let tip = "For this joint alone, multiplies the inverse inertia of the parent and of the child.";
    sheet.numbers(("Inertia scale", tip), FACTOR, &mut joint.inertia_scale);

    sheet.group = "Frames";
    let rotation = ("Parent rotation", "In the parent's bone. Its X is the middle of the swing.");
    sheet.pose([("Parent position", IN_BONE), rotation], &mut joint.parent_frame);
    let rotation = ("Child rotation", "In the child's bone. Its X is the axis of the twist.");
    sheet.pose([("Child position", IN_BONE), rotation], &mut joint.child_frame);

    sheet.group = "Motor (physics animation)";
    settings::spring_kind(sheet, &mut joint.motor_springs);
    settings::drive(sheet, DriveLabels::PLAIN, joint.motor_springs, true, &mut joint.motor);

    settings::springs(sheet, &mut joint.settings);
}

pub(super) fn control(sheet: &mut Sheet, control: &mut Option<ControlJoint>) {
    let Some(control) = control else { return };
    sheet.group = "Anchor";
    let label = ("Tied to", "Its animated bone, while it is powered, or the place where it spawned.");
    let targets = [ControlTarget::Bone, ControlTarget::World];
    sheet.one_of(label, &["its bone", "the world"], &targets, &mut control.target);
    sheet.pose([("Position", IN_BONE), ("Rotation", "In the body's bone.")], &mut control.frame);
    settings::limits(sheet, &mut control.settings);
    sheet.group = "Holding";
    settings::holding(sheet, &mut control.settings);
    settings::springs(sheet, &mut control.settings);
}
