//! Reads and writes a joint's limits and drives. The twist is about the joint node's X, unless only one other axis
//! turns.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};
use serde_json::{Value, json};

use super::{field, list};
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;
use crate::rig::formats::warnings::Warnings;
use crate::rig::{AngularDrive, Drive, Joint, JointSettings, Motion, Spring, SpringKind};

const FREE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];
const AXES: [&str; 2] = ["linearAxes", "angularAxes"];
const KINDS: [&str; 2] = ["linear", "angular"];

/// What a file allows along and about each axis.
struct Ranges {
    ends: [[[f32; 2]; 3]; 2],
    springs: [[Option<Spring>; 3]; 2],
}

/// Sets a joint whose frames are those of its two nodes. `unit` is the metres in a unit of the file.
pub(super) fn read(
    joint: &mut Joint,
    limits: &[&Value],
    drives: &Value,
    unit: f32,
    name: &str,
    warnings: &mut Warnings,
) -> Result<()> {
    let Ranges { ends, springs } = ranges(limits, unit, name, warnings)?;
    let turning: Vec<usize> = (0..3).filter(|&axis| ends[1][axis][0] != ends[1][axis][1]).collect();
    let order = [0, 1, 2].map(|axis| (axis + if let [only] = turning[..] { only } else { 0 }) % 3);
    let turn = Quat::from_mat3(&Mat3::from_cols_array_2d(&order.map(|axis| Vec3::AXES[axis].to_array())));
    let side = |kind: usize, widest: f32| {
        order.map(|axis| match ends[kind][axis] {
            [low, high] if low == high => (Motion::Locked, low),
            [low, high] if high - low >= 2.0 * widest => (Motion::Free, 0.0),
            [low, high] => (Motion::Limited(0.5 * (high - low)), low.midpoint(high)),
        })
    };
    let (linear, [twist, y, z]) = (side(0, 1e3), side(1, PI));
    let middle =
        Pose::new(Vec3::from(linear.map(|axis| axis.1)), Quat::from_scaled_axis(Vec3::new(0.0, y.1, z.1)));
    joint.parent_frame = joint.parent_frame * Pose::new(Vec3::ZERO, turn) * middle;
    joint.child_frame = joint.child_frame * Pose::new(Vec3::ZERO, turn);
    let settings = &mut joint.settings;
    (settings.linear, settings.swing) = (linear.map(|axis| axis.0), [y.0, z.0]);
    (settings.twist, settings.twist_centre) = twist;
    let softness = |kind: usize, axes: &[usize]| axes.iter().find_map(|&axis| springs[kind][axis]);
    settings.linear_limit.soft = softness(0, &order);
    (settings.twist_limit.soft, settings.swing_limit.soft) =
        (softness(1, &order[..1]), softness(1, &order[1..]));
    read_drives(settings, drives, order, unit)?;
    settings.target = middle.inverse() * settings.target;
    Ok(())
}

fn ranges(limits: &[&Value], unit: f32, name: &str, warnings: &mut Warnings) -> Result<Ranges> {
    let mut ranges = Ranges { ends: [[FREE; 3]; 2], springs: [[None; 3]; 2] };
    for limit in limits {
        let end =
            |key: &str, older: &str| Ok::<Option<f32>, Error>(field(limit, key)?.or(field(limit, older)?));
        let (low, high) = (end("min", "lowerLimit")?, end("max", "upperLimit")?);
        let is_older = limit["min"].is_null() && limit["max"].is_null();
        let spring =
            field::<f32>(limit, "stiffness")?.filter(|&stiffness| stiffness > 0.0 && stiffness < 1e12);
        let damping = field(limit, "damping")?.unwrap_or(0.0);
        for (kind, key) in AXES.into_iter().enumerate() {
            let axes: Vec<usize> = field(limit, key)?.unwrap_or_default();
            let missing = if is_older { 0.0 } else { [1e3, PI][kind] };
            let mut ends =
                [low.unwrap_or(-missing), high.unwrap_or(missing)].map(|end| end * [unit, 1.0][kind]);
            if !(ends[0] <= ends[1] && (ends[1] - ends[0]).is_finite()) {
                return Err(Error::input("a limit's minimum must be finite, and not above its maximum"));
            }
            // A limit on several axes bounds the distance, or the angle of the cone.
            if axes.len() > 1 && !is_older {
                ends = [-ends[1].abs(), ends[1].abs()];
            }
            for axis in axes {
                check_range(key, axis, 0..=2)?;
                let is_locked = ends[0] == ends[1];
                ranges.ends[kind][axis] = ends;
                ranges.springs[kind][axis] =
                    spring.filter(|_| !is_locked).map(|own| Spring::new(own, damping));
                if is_locked && spring.is_some() {
                    warnings.add("locked axes are rigid, whatever their stiffness", name);
                }
            }
        }
    }
    Ok(ranges)
}

fn read_drives(settings: &mut JointSettings, drives: &Value, order: [usize; 3], unit: f32) -> Result<()> {
    let (mut all, mut targets, mut speeds) = ([[Drive::default(); 3]; 2], [Vec3::ZERO; 2], [Vec3::ZERO; 2]);
    for json in list(drives) {
        let kind = usize::from(json["type"] == KINDS[1]);
        let stated: usize = field(json, "axis")?.unwrap_or(0);
        let axis = order
            .iter()
            .position(|&axis| axis == stated)
            .ok_or_else(|| Error::input("a drive's axis is over 2"))?;
        let number = |key: &str| field::<f32>(json, key).map(Option::unwrap_or_default);
        let (stiffness, mut damping) = (number("stiffness")?, number("damping")?);
        if json["mode"] == "acceleration" {
            settings.springs = SpringKind::Acceleration;
            damping /= critical_damping(stiffness);
        }
        all[kind][axis] = Drive { max_force: field(json, "maxForce")?, ..Drive::new(stiffness, damping) };
        targets[kind][axis] = number("positionTarget")? * [unit, 1.0][kind];
        speeds[kind][axis] = number("velocityTarget")? * [unit, 1.0][kind];
    }
    let [twist, y, z] = all[1];
    let swing = if y.is_on() { y } else { z };
    settings.linear_drives = all[0];
    settings.angular_drive =
        if twist == swing { AngularDrive::Slerp(twist) } else { AngularDrive::SwingTwist { swing, twist } };
    let rotation = Quat::from_scaled_axis(targets[1].with_x(0.0)) * Quat::from_rotation_x(targets[1].x);
    (settings.target, [settings.target_velocity, settings.target_spin]) =
        (Pose::new(targets[0], rotation), speeds);
    Ok(())
}

/// The rate in 1/s that an acceleration spring's damping of 1 stands for.
fn critical_damping(stiffness: f32) -> f32 {
    if stiffness > 0.0 { 2.0 * stiffness.sqrt() } else { 1.0 }
}

pub(super) fn write(settings: &JointSettings, name: &str, warnings: &mut Warnings) -> Value {
    let motions = [settings.linear, [settings.twist, settings.swing[0], settings.swing[1]]];
    let responses =
        [[settings.linear_limit; 3], [settings.twist_limit, settings.swing_limit, settings.swing_limit]];
    let all_drives = [settings.linear_drives, settings.angular_drive.per_axis()];
    let aim = crate::rig::JointAngles::of(settings.target.rotation, settings.twist_centre);
    let targets = [settings.target.position, Vec3::new(aim.twist, aim.swing.x, aim.swing.y)];
    let is_force = settings.springs == SpringKind::Force;
    let (mut limits, mut drives) = (Vec::new(), Vec::new());
    for (kind, axis) in [0, 1].into_iter().flat_map(|kind| [0, 1, 2].map(|axis| (kind, axis))) {
        let (half, middle) = (
            motions[kind][axis].half_range(),
            if (kind, axis) == (1, 0) { settings.twist_centre } else { 0.0 },
        );
        if half.is_finite() {
            let mut limit = json!({AXES[kind]: [axis], "min": middle - half, "max": middle + half});
            match responses[kind][axis].soft.filter(|_| half > 0.0) {
                Some(soft) if is_force => {
                    (limit["stiffness"], limit["damping"]) = (soft.stiffness.into(), soft.damping.into())
                }
                Some(_) => warnings.add("in glTF, soft limits with acceleration springs become hard", name),
                None => {}
            }
            limits.push(limit);
        }
        let Drive { spring, max_force } = all_drives[kind][axis];
        if spring != Spring::default() {
            let mut drive = json!({
                "type": KINDS[kind],
                "mode": if is_force { "force" } else { "acceleration" },
                "axis": axis,
                "positionTarget": targets[kind][axis],
                "velocityTarget": ([settings.target_velocity, settings.target_spin][kind][axis]),
                "stiffness": spring.stiffness,
                "damping": spring.damping * if is_force { 1.0 } else { critical_damping(spring.stiffness) },
            });
            max_force.into_iter().for_each(|most| drive["maxForce"] = most.into());
            drives.push(drive);
        }
    }
    let lists = [("limits", limits), ("drives", drives)].into_iter().filter(|(_, list)| !list.is_empty());
    lists.map(|(key, list)| (key, Value::from(list))).collect()
}
