//! The hinges, slides and balls of one MuJoCo body, as one joint.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};

use super::attributes::{Settings, choice, direction, number, vector};
use crate::error::Result;
use crate::geometry::Pose;
use crate::io::xml::{Element, parse_array};
use crate::rig::{Joint, Motion, SwingShape};

/// Two axes whose cosine is under this are square to each other, and within this of 1, in line.
const ROUNDING: f32 = 0.01;
/// Anchors that are this many metres apart are not one.
const SAME_ANCHOR: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Hinge,
    Slide,
    Ball,
    Free,
}

/// One `<joint>`, in model space.
#[derive(Clone, Copy)]
pub(super) struct Dof {
    pub(super) kind: Kind,
    anchor: Vec3,
    axis: Vec3,
    /// From the pose in the file, in radians or metres.
    range: Option<[f32; 2]>,
    friction: f32,
    damping: f32,
}

impl Dof {
    /// `frame` is the one that the element is in.
    pub(super) fn read(joint: &Element, frame: Pose, settings: &Settings) -> Result<Self> {
        let kind = match choice(joint, "type", &["hinge", "slide", "ball", "free"])? {
            _ if joint.name == "freejoint" => Kind::Free,
            "hinge" => Kind::Hinge,
            "slide" => Kind::Slide,
            "ball" => Kind::Ball,
            _ => Kind::Free,
        };
        let ends: [f32; 2] = joint.read("range", parse_array)?.unwrap_or_default();
        let is_limited = match choice(joint, "limited", &["auto", "true", "false"])? {
            "auto" => ends != [0.0; 2],
            word => word == "true" && kind != Kind::Free,
        };
        if is_limited && (ends[0] >= ends[1] || kind == Kind::Ball && ends[1] < 0.0) {
            return Err(joint.error("is limited, so its `range` must rise"));
        }
        let unit = if kind == Kind::Slide { 1.0 } else { settings.angle };
        let start = number(joint, "ref")?.filter(|_| kind != Kind::Ball).unwrap_or(0.0);
        let range = ends.map(|end| (end - start) * unit);
        let axis = joint.read("axis", |text| direction(parse_array(text)?))?.unwrap_or(Vec3::Z);
        Ok(Self {
            kind,
            anchor: frame.transform_point(vector(joint, "pos")?.unwrap_or_default()),
            axis: frame.rotation * axis,
            range: Some(range)
                .filter(|[low, high]| is_limited && (kind == Kind::Slide || high - low < 2.0 * PI)),
            friction: number(joint, "frictionloss")?.filter(|_| kind != Kind::Slide).unwrap_or(0.0),
            damping: number(joint, "damping")?.filter(|_| kind != Kind::Slide).unwrap_or(0.0),
        })
    }

    fn width(&self) -> f32 {
        self.range.map_or(2.0 * PI, |[low, high]| high - low)
    }

    /// Its half range and the centre of its range, measured along `axis`.
    fn along(&self, axis: Vec3) -> (Motion, f32) {
        let Some([low, high]) = self.range else { return (Motion::Free, 0.0) };
        (Motion::Limited(0.5 * (high - low)), low.midpoint(high) * self.axis.dot(axis).signum())
    }
}

/// A joint with frames in model space, and whether it matches the degrees of freedom exactly. `centre` is the child's
/// centre of mass.
pub(super) fn combine(dofs: &[Dof], centre: Vec3) -> (Joint, bool) {
    let of = |kind: Kind| dofs.iter().filter(|dof| dof.kind == kind).copied().collect::<Vec<_>>();
    let (mut hinges, slides, balls) = (of(Kind::Hinge), of(Kind::Slide), of(Kind::Ball));
    let pivots: Vec<Vec3> = hinges.iter().chain(&balls).map(|dof| dof.anchor).collect();
    let anchor = if pivots.is_empty() { centre } else { pivots.iter().sum::<Vec3>() / pivots.len() as f32 };
    let limb = (centre - anchor).normalize_or(Vec3::X);
    let stated = hinges.len();
    hinges.dedup_by(|later, earlier| add_in_line(earlier, later));
    let mut is_exact =
        pivots.iter().all(|pivot| pivot.distance(anchor) < SAME_ANCHOR) && stated == hinges.len();

    let (twist, swings): (Option<Dof>, Vec<Dof>) = match hinges.len() {
        _ if !balls.is_empty() => (None, Vec::new()),
        // A swing about one axis after a twist is just what two hinges do.
        0..=2 => (hinges.last().copied(), hinges.iter().rev().skip(1).copied().collect()),
        _ => {
            let along_limb = |&index: &usize| hinges[index].axis.dot(limb).abs();
            let twist = (0..3).max_by(|a, b| along_limb(a).total_cmp(&along_limb(b))).unwrap_or(2);
            // A twist comes after the swings, which matters only for the hinges that turn far.
            let is_last_widest = hinges[..2].iter().all(|hinge| 2.0 * hinge.width() < hinges[2].width());
            let twist = if is_last_widest { 2 } else { twist };
            (Some(hinges[twist]), (0..3).filter(|&index| index != twist).map(|index| hinges[index]).collect())
        }
    };
    let mut axes = twist.iter().chain(&swings).chain(&slides).map(|dof| dof.axis);
    let x = axes.next().unwrap_or(limb);
    let frame = Pose::from_axes(anchor, x, axes.find(|y| y.dot(x).abs() < 1.0 - ROUNDING).unwrap_or(limb));
    let mut joint = Joint::hinge(0, 0, frame, frame);
    let settings = &mut joint.settings;
    settings.friction = dofs.iter().map(|dof| dof.friction).fold(0.0, f32::max);
    settings.damping = dofs.iter().map(|dof| dof.damping).fold(0.0, f32::max);
    (settings.twist, settings.twist_centre) = twist.map_or((Motion::Locked, 0.0), |twist| twist.along(x));
    let mut middle = Vec2::ZERO;
    for (index, swing) in swings.iter().enumerate() {
        let axis = frame.rotation * Vec3::AXES[1 + index];
        (settings.swing[index], middle[index]) = swing.along(axis);
        is_exact &= index == 0 && swing.axis.dot(x).abs() < ROUNDING;
    }
    if swings.len() > 1 {
        settings.swing_shape = SwingShape::Pyramid;
    }
    if let Some(ball) = balls.first() {
        let motion = ball.range.filter(|_| hinges.is_empty()).map(|[_, most]| Motion::Limited(most.min(PI)));
        (settings.swing, settings.twist) =
            ([motion.unwrap_or(Motion::Free); 2], motion.unwrap_or(Motion::Free));
        is_exact &= ball.range.is_none();
    }
    joint.parent_frame =
        frame * Pose::new(Vec3::ZERO, Quat::from_scaled_axis(Vec3::new(0.0, middle.x, middle.y)));
    for slide in &slides {
        let local = joint.parent_frame.rotation.inverse() * slide.axis;
        let index = local.abs().max_position();
        let axis = joint.parent_frame.rotation * Vec3::AXES[index];
        let (motion, middle) = slide.along(axis);
        joint.settings.linear[index] = motion;
        joint.parent_frame.position += axis * middle;
        is_exact &= local[index].abs() > 1.0 - ROUNDING;
    }
    (joint, is_exact)
}

/// Merges `second` into `first`, if their axes are parallel.
fn add_in_line(first: &mut Dof, second: &Dof) -> bool {
    let cosine = first.axis.dot(second.axis);
    let is_in_line = cosine.abs() > 1.0 - ROUNDING;
    if is_in_line {
        let turned = second.range.map(|[low, high]| if cosine > 0.0 { [low, high] } else { [-high, -low] });
        let sum = first.range.zip(turned).map(|(a, b)| [a[0] + b[0], a[1] + b[1]]);
        first.range = sum.filter(|[low, high]| high - low < 2.0 * PI);
    }
    is_in_line
}
