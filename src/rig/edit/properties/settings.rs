//! The limits and drives that joints and control joints both have.

use std::f32::consts::{FRAC_PI_4, PI};

use super::body::SHARE;
use super::keys;
use crate::rig::edit::sheet::{Label, Sheet, Unit};
use crate::rig::{AngularDrive, Drive, JointSettings, LimitResponse, Motion, Spring, SpringKind, Tolerance};

const HALF_ANGLE: Unit = Unit::angle("°", [0.0, 180.0]);
const ANGLE: Unit = Unit::angle("°", [-360.0, 360.0]);
const DISTANCE: Unit = Unit::new("m", [0.0, 1e3], 0.001);
const FIRST_SLIDE: f32 = 0.05;
const FIRST_FORCE: f32 = 1000.0;
const FIRST_TORQUE: f32 = 100.0;

const fn load(symbol: &'static str) -> Unit {
    Unit::new(symbol, [0.0, 1e12], 0.01)
}

pub(super) fn limits(sheet: &mut Sheet, settings: &mut JointSettings) {
    sheet.group = keys::TWIST_RANGE.group;
    for (axis, name) in ["Swing Y", "Swing Z"].into_iter().enumerate() {
        let label = (name, "Turning X away, about this axis. With both swings locked it is a hinge.");
        if let Some(half) = motion(sheet, label, FRAC_PI_4, &mut settings.swing[axis]) {
            sheet.number(
                (keys::SWINGS[axis].name, "Half the cone's angle about this axis."),
                HALF_ANGLE,
                half,
            );
            *half = half.min(PI);
        }
    }
    let label = ("Twist", "Turning about X, which is a hinge's angle.");
    if let Some(&mut half) = motion(sheet, label, FRAC_PI_4, &mut settings.twist) {
        let before = [settings.twist_centre - half, settings.twist_centre + half];
        let mut range = before;
        if sheet.numbers((keys::TWIST_RANGE.name, "The least twist and the most."), ANGLE, &mut range) {
            let least = range[0].clamp(before[1] - 2.0 * PI, before[1]);
            settings.set_twist(least, range[1].clamp(least, least + 2.0 * PI));
            settings.twist = Motion::Limited(settings.twist.reach().min(PI));
        }
    }
    if settings.twist != Motion::Free {
        sheet.number((keys::TWIST_CENTRE.name, "Moves the whole range."), ANGLE, &mut settings.twist_centre);
    }
    let slides = [("Slide X", "Slide X limit"), ("Slide Y", "Slide Y limit"), ("Slide Z", "Slide Z limit")];
    for ((name, limit), axis) in slides.into_iter().zip(&mut settings.linear) {
        if let Some(half) = motion(sheet, (name, "Moving along the parent frame's axis."), FIRST_SLIDE, axis)
        {
            sheet.number((limit, "How far either way."), DISTANCE, half);
        }
    }
}

/// Gives the limit, if there is one.
fn motion<'a>(sheet: &mut Sheet, label: Label, first: f32, motion: &'a mut Motion) -> Option<&'a mut f32> {
    let limited = if let Motion::Limited(_) = motion { *motion } else { Motion::Limited(first) };
    sheet.one_of(label, &["locked", "limited", "free"], &[Motion::Locked, limited, Motion::Free], motion);
    if let Motion::Limited(half) = motion { Some(half) } else { None }
}

pub(super) fn holding(sheet: &mut Sheet, settings: &mut JointSettings) {
    let label = ("Friction", "A torque against any turning. Piles need a little to fall asleep.");
    sheet.number(label, Unit::new("N m", [0.0, 1e12], 0.001), &mut settings.friction);
    let tip = "The load, averaged over a sixtieth of a second, that breaks it.";
    if let Some(force) = sheet.option(("Breaks by force", tip), 5.0 * FIRST_FORCE, &mut settings.break_force)
    {
        sheet.number(("Break force", tip), Unit::new("N", [1e-3, 1e12], 1.0), force);
    }
    if let Some(torque) =
        sheet.option(("Breaks by torque", tip), 5.0 * FIRST_TORQUE, &mut settings.break_torque)
    {
        sheet.number(("Break torque", tip), Unit::new("N m", [1e-3, 1e12], 0.1), torque);
    }
    let label = ("Projection", "Errors are moved out and add no velocity. Off, the joint is springier.");
    if let Some(tolerance) = sheet.option(label, Tolerance::default(), &mut settings.projection) {
        let tip = "Smaller errors are left alone.";
        sheet.number(("Linear tolerance", tip), DISTANCE, &mut tolerance.linear);
        sheet.number(("Angular tolerance", tip), HALF_ANGLE, &mut tolerance.angular);
    }
}

/// The drives, and what happens at the limits.
pub(super) fn springs(sheet: &mut Sheet, settings: &mut JointSettings) {
    sheet.group = "Angular drive";
    spring_kind(sheet, &mut settings.springs);
    let (kind, [twist, swing, _]) = (settings.springs, settings.angular_drive.per_axis());
    let modes = [AngularDrive::Slerp(swing), AngularDrive::SwingTwist { swing, twist }];
    let label = ("Mode", "Along the shortest arc, or the swing and the twist each on its own.");
    sheet.one_of(label, &["slerp", "swing and twist"], &modes, &mut settings.angular_drive);
    match &mut settings.angular_drive {
        AngularDrive::Slerp(whole) => drive(sheet, DriveLabels::PLAIN, kind, true, whole),
        AngularDrive::SwingTwist { swing, twist } => {
            drive(sheet, DriveLabels::SWING, kind, true, swing);
            drive(sheet, DriveLabels::TWIST, kind, true, twist);
        }
    }

    sheet.group = "Linear drives";
    for (labels, along) in DriveLabels::LINEAR.into_iter().zip(&mut settings.linear_drives) {
        drive(sheet, labels, kind, false, along);
    }

    sheet.group = "Drive target";
    let tip = "Where the drives pull the child frame, in the parent frame.";
    sheet.pose([("Target position", tip), ("Target rotation", tip)], &mut settings.target);
    let tip = "What the drives damp toward, in the parent frame.";
    sheet.vector(
        ("Target velocity", tip),
        Unit::new("m/s", [-1e3, 1e3], 0.01),
        &mut settings.target_velocity,
    );
    sheet.vector(("Target spin", tip), Unit::angle("°/s", [-1e5, 1e5]), &mut settings.target_spin);

    response(sheet, "At the swing limit", kind, true, &mut settings.swing_limit);
    response(sheet, "At the twist limit", kind, true, &mut settings.twist_limit);
    response(sheet, "At the slide limits", kind, false, &mut settings.linear_limit);
}

fn response(
    sheet: &mut Sheet,
    group: &'static str,
    kind: SpringKind,
    turns: bool,
    response: &mut LimitResponse,
) {
    sheet.group = group;
    let first = if kind == SpringKind::Force { Spring::new(200.0, 5.0) } else { Spring::new(400.0, 1.0) };
    let label = ("Soft", "Makes the limit a spring that can be pressed past.");
    if let Some(soft) = sheet.option(label, first, &mut response.soft) {
        spring(sheet, DriveLabels::PLAIN, kind, turns, soft);
        response.restitution = 0.0;
    } else {
        let label = ("Restitution", "The share of its speed that the joint rebounds with.");
        sheet.number(label, SHARE, &mut response.restitution);
        let unit = if turns { Unit::angle("°/s", [0.0, 1e5]) } else { Unit::new("m/s", [0.0, 1e3], 0.01) };
        sheet.number(
            ("Bounce threshold", "The least speed that rebounds."),
            unit,
            &mut response.bounce_threshold,
        );
    }
    let tip = "The share of the range at which a spring starts, or a hard limit starts to slow the joint.";
    sheet.number(("Active ratio", tip), SHARE, &mut response.active_ratio);
}

pub(super) fn spring_kind(sheet: &mut Sheet, kind: &mut SpringKind) {
    let tip =
        "An acceleration spring moves a light and a heavy limb alike, and its damping of 1 is critical.";
    sheet.one_of(
        ("Springs", tip),
        &["force", "acceleration"],
        &[SpringKind::Force, SpringKind::Acceleration],
        kind,
    );
}

/// The names of a drive's stiffness, damping, whether it has a maximum, and that maximum.
#[derive(Clone, Copy)]
pub(super) struct DriveLabels([&'static str; 4]);

impl DriveLabels {
    pub(super) const PLAIN: Self = Self(["Stiffness", "Damping", "Has a maximum", "Maximum"]);
    const SWING: Self = Self(["Swing stiffness", "Swing damping", "Swing has a maximum", "Swing maximum"]);
    const TWIST: Self = Self(["Twist stiffness", "Twist damping", "Twist has a maximum", "Twist maximum"]);
    const LINEAR: [Self; 3] = [
        Self(["X stiffness", "X damping", "X has a maximum", "X maximum"]),
        Self(["Y stiffness", "Y damping", "Y has a maximum", "Y maximum"]),
        Self(["Z stiffness", "Z damping", "Z has a maximum", "Z maximum"]),
    ];
}

pub(super) fn drive(
    sheet: &mut Sheet,
    labels: DriveLabels,
    kind: SpringKind,
    turns: bool,
    drive: &mut Drive,
) {
    spring(sheet, labels, kind, turns, &mut drive.spring);
    let (first, symbol) = if turns { (FIRST_TORQUE, "N m") } else { (FIRST_FORCE, "N") };
    let tip = "The most that it can exert.";
    if let Some(most) = sheet.option((labels.0[2], tip), first, &mut drive.max_force) {
        sheet.number((labels.0[3], tip), load(symbol), most);
    }
}

fn spring(sheet: &mut Sheet, labels: DriveLabels, kind: SpringKind, turns: bool, spring: &mut Spring) {
    let [stiffness, damping] = match (kind, turns) {
        (SpringKind::Acceleration, _) => ["/s²", ""],
        (SpringKind::Force, true) => ["N m/rad", "N m s/rad"],
        (SpringKind::Force, false) => ["N/m", "N s/m"],
    };
    sheet.number((labels.0[0], "The pull for each radian or metre."), load(stiffness), &mut spring.stiffness);
    sheet.number((labels.0[1], "The resistance to speed."), load(damping), &mut spring.damping);
}
