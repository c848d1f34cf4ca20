//! Widens limits until they hold some clips, and changes nothing else.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use crate::character::Character;
use crate::error::Result;
use crate::geometry::Pose;
use crate::rig::symmetry::Mirror;
use crate::rig::{JointAngles, JointSettings, Motion, Rig};

/// Radians outside a limit that are rounding.
const SLACK: f32 = 1e-3;
/// The widths that are tried for a cone, between its own and half a turn.
const WIDTHS: usize = 256;
const FLAT_CONE_GROWTH: f32 = 1.02;

/// In radians.
#[derive(Clone, Copy, Default, PartialEq)]
struct Growth {
    swing: Vec2,
    /// Below the least twist, and above the greatest.
    twist: Vec2,
}

impl Rig {
    /// Widens some joints' limits where a sampled pose of some clips, or the rest pose, is outside them, with `margin`
    /// radians to spare. `clips` and `joints` are indices. A joint's twin on the other side is widened as much.
    /// Frames stay as they are, and so do locked axes: a hinge remains a hinge.
    pub fn widen_limits(
        &mut self,
        character: &Character,
        clips: &[usize],
        joints: &[usize],
        margin: f32,
    ) -> Result<()> {
        let (poses, mirror) = (self.poses_to_hold(character, clips, joints, margin)?, Mirror::of(self));
        let mut growths = vec![Growth::default(); self.joints.len()];
        for &index in joints {
            let joint = &self.joints[index];
            let of_pose = |pose: &Vec<Pose>| joint.angles(pose[joint.parent], pose[joint.child]);
            let own = needed_growth(
                &joint.settings,
                &poses.iter().map(of_pose).collect::<Vec<JointAngles>>(),
                margin,
            );
            // A reflection reverses a twist, unless it reverses the axis too.
            let twist =
                if mirror.flip_of(joint).x > 0.0 { Vec2::new(own.twist.y, own.twist.x) } else { own.twist };
            let twin = mirror.twin_of(joint).filter(|&twin| twin != index || mirror.has_sides());
            for (at, more) in
                [(index, own)].into_iter().chain(twin.map(|twin| (twin, Growth { twist, ..own })))
            {
                growths[at] = Growth {
                    swing: growths[at].swing.max(more.swing),
                    twist: growths[at].twist.max(more.twist),
                };
            }
        }
        self.joints.iter_mut().zip(growths).for_each(|(joint, growth)| grow(&mut joint.settings, growth));
        Ok(())
    }

    /// A line for each joint whose angular limits are not those of an earlier version of this rig.
    #[cfg(feature = "cli")]
    pub(crate) fn limit_changes(&self, before: &Self) -> Vec<String> {
        let swing = |settings: &JointSettings| {
            let [y, z] = settings.swing.map(|motion| motion.half_range().min(PI).to_degrees());
            if settings.swing == [Motion::Locked; 2] {
                "locked".into()
            } else {
                format!("{y:.0}° by {z:.0}°")
            }
        };
        let twist = |settings: &JointSettings| {
            let half = settings.twist.half_range().min(PI);
            let [least, most] =
                [-half, half].map(|end| (settings.twist_centre + end).to_degrees().round() + 0.0);
            format!("{least}° to {most}°")
        };
        let line = |(old, new): (&crate::rig::Joint, &crate::rig::Joint)| {
            let turn = if new.settings.swing == [Motion::Locked; 2] { "hinge" } else { "twist" };
            let both = [&old.settings, &new.settings];
            let changed = [("swing", both.map(swing)), (turn, both.map(twist))]
                .into_iter()
                .filter(|(_, [old, new])| old != new);
            let words: Vec<String> =
                changed.map(|(what, [old, new])| format!("{what} {new}, was {old}")).collect();
            (!words.is_empty()).then(|| format!("`{}`: {}", self.bodies[new.child].bone, words.join("; ")))
        };
        before.joints.iter().zip(&self.joints).filter_map(line).collect()
    }
}

fn needed_growth(settings: &JointSettings, angles: &[JointAngles], margin: f32) -> Growth {
    let twist = twist_growth(settings, angles, margin);
    let old = Vec2::from(settings.swing.map(|motion| motion.half_range().min(PI)));
    let outside: Vec<JointAngles> =
        angles.iter().copied().filter(|&own| settings.limit_errors(own)[1] > SLACK).collect();
    if !settings.has_cone() {
        let excess = outside.iter().fold(Vec2::ZERO, |most, own| most.max(own.swing.abs() - old));
        return Growth {
            swing: excess.map(|excess| if excess > SLACK { excess + margin } else { 0.0 }),
            twist,
        };
    }
    let padded = |own: &JointAngles| own.swing + own.swing.normalize_or_zero() * margin;
    let mut radii = smallest_cone(old, &outside.iter().map(padded).collect::<Vec<Vec2>>());
    // A very flat cone is not quite an ellipse.
    let holds_all = |radii: Vec2| {
        let wider = JointSettings { swing: radii.to_array().map(Motion::Limited), ..settings.clone() };
        outside.iter().all(|&own| wider.limit_errors(own)[1] <= SLACK)
    };
    while radii.min_element() < PI && !holds_all(radii) {
        radii = (radii * FLAT_CONE_GROWTH).min(Vec2::splat(PI));
    }
    Growth { swing: radii - old, twist }
}

/// The range grows from each end, and leaves out the widest arc that no pose is in.
fn twist_growth(settings: &JointSettings, angles: &[JointAngles], margin: f32) -> Vec2 {
    let half = settings.twist.half_range().min(PI);
    let (most, forbidden) = (settings.twist_centre + half, TAU - 2.0 * half);
    let past_the_most = angles.iter().map(|own| (own.twist - most).rem_euclid(TAU));
    let mut marks: Vec<f32> = past_the_most
        .filter(|&past| past > SLACK && past < forbidden - SLACK)
        .chain([0.0, forbidden])
        .collect();
    marks.sort_by(f32::total_cmp);
    let widest = marks.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    let growth = widest.map_or(Vec2::ZERO, |arc| Vec2::new(forbidden - arc[1], arc[0]));
    growth.map(|growth| if growth > 0.0 { growth + margin } else { 0.0 })
}

/// The radii of the ellipse of least area that holds another with the same axes, and some points.
fn smallest_cone(old: Vec2, points: &[Vec2]) -> Vec2 {
    let of_width = |step: usize| {
        let x = old.x + (PI - old.x) * step as f32 / WIDTHS as f32;
        let height = |point: &Vec2| match 1.0 - (point.x / x).powi(2) {
            room if room > 0.0 => point.y.abs() / room.sqrt(),
            _ => f32::INFINITY,
        };
        Vec2::new(x, points.iter().map(height).fold(old.y, f32::max))
    };
    let fitting = (0..=WIDTHS).map(of_width).filter(|radii| radii.y <= PI);
    fitting.min_by(|a, b| a.element_product().total_cmp(&b.element_product())).unwrap_or(Vec2::splat(PI))
}

fn grow(settings: &mut JointSettings, Growth { swing, twist }: Growth) {
    for (motion, more) in settings.swing.iter_mut().zip(swing.to_array()) {
        if let Motion::Limited(half) = motion {
            *half = (*half + more).min(PI);
        }
    }
    if let Motion::Limited(half) = &mut settings.twist {
        *half = (*half + 0.5 * twist.element_sum()).min(PI);
        settings.twist_centre += 0.5 * (twist.y - twist.x);
    }
}
