//! The joints: a person's ranges for a humanoid, and ranges that the shapes suggest for anything else.

use glam::{Quat, Vec3};

use super::capsule::Capsule;
use super::part::Part;
use crate::character::anatomy::humanoid::{Humanoid, Role};
use crate::character::anatomy::limb::{Limb, angle};
use crate::character::anatomy::tree::Tree;
use crate::geometry::Pose;
use crate::rig::{Body, Joint};

/// The rest pose is kept this many degrees inside every limit.
const REST_MARGIN: f32 = 2.0;
/// A limb bent by more than this many degrees shows which way it folds.
const CLEAR_BEND: f32 = 20.0;
/// The most that an elbow or a knee folds, in degrees.
const FULL_BEND: f32 = 150.0;

/// A ball joint's range in degrees, from a neutral pose: standing straight, with the arms out to the sides.
struct Range {
    /// Where the middle of the cone lies: toward the front, and toward the outside (for an arm, upward).
    centre: [f32; 2],
    /// Half the cone's angle from front to back, and from side to side.
    swing: [f32; 2],
    /// A positive twist turns the front toward the outside (for an arm, upward).
    twist: [f32; 2],
}

const SPINE: Range = Range { centre: [12.0, 0.0], swing: [38.0, 24.0], twist: [-33.0, 33.0] };
/// For a spine with one joint in place of two.
const WHOLE_SPINE: Range = Range { centre: [17.0, 0.0], swing: [45.0, 32.0], twist: [-40.0, 40.0] };
const NECK: Range = Range { centre: [0.0, 0.0], swing: [52.0, 36.0], twist: [-55.0, 55.0] };
const SHOULDER: Range = Range { centre: [21.0, -20.0], swing: [95.0, 85.0], twist: [-70.0, 90.0] };
const WRIST: Range = Range { centre: [0.0, 0.0], swing: [40.0, 60.0], twist: [-75.0, 75.0] };
const HIP: Range = Range { centre: [44.0, 14.0], swing: [80.0, 44.0], twist: [-30.0, 48.0] };
const ANKLE: Range = Range { centre: [-8.0, 0.0], swing: [50.0, 28.0], twist: [-26.0, 26.0] };

/// A joint in model space, with its angles in radians.
struct JointLimits {
    parent_axes: Quat,
    child_axes: Quat,
    /// None for a hinge.
    swing: Option<[f32; 2]>,
    twist: [f32; 2],
}

/// One joint for each part but the first, in the parts' order.
pub(super) fn joints(
    tree: &Tree,
    humanoid: Option<&Humanoid>,
    parts: &[Part],
    capsules: &[Capsule],
    bodies: &[Body],
) -> Vec<Joint> {
    let link = |child: usize| {
        let anatomical = humanoid.and_then(|humanoid| anatomical(tree, humanoid, parts, &parts[child]));
        anatomical.unwrap_or_else(|| geometric(parts, capsules, child)).widened_to_rest_pose()
    };
    let mut links: Vec<JointLimits> = (1..parts.len()).map(link).collect();
    for left in (1..parts.len()).filter(|&left| parts[left].side == 1) {
        let twin =
            (1..parts.len()).find(|&right| parts[right].side == -1 && parts[right].role == parts[left].role);
        if let Some(Ok([left, right])) = twin.map(|right| links.get_disjoint_mut([left - 1, right - 1])) {
            left.widen_to_match(right);
            right.widen_to_match(left);
        }
    }
    let joint = |(link, child): (JointLimits, usize)| {
        let parent = parts[child].parent.unwrap_or(0);
        let frame =
            |body: usize, axes: Quat| bodies[body].rest.inverse() * Pose::new(parts[child].origin, axes);
        let (parent_frame, child_frame) = (frame(parent, link.parent_axes), frame(child, link.child_axes));
        let joint = match link.swing {
            Some([about_y, about_z]) => {
                Joint::ball(parent, child, parent_frame, child_frame).with_swing(about_y, about_z)
            }
            None => Joint::hinge(parent, child, parent_frame, child_frame),
        };
        joint.with_twist(link.twist[0], link.twist[1])
    };
    links.into_iter().zip(1..).map(joint).collect()
}

fn anatomical(tree: &Tree, humanoid: &Humanoid, parts: &[Part], part: &Part) -> Option<JointLimits> {
    let Humanoid { up, forward, left, .. } = *humanoid;
    let outward = if part.side < 0 { -left } else { left };
    let pair = usize::from(part.side < 0);
    let arm = Flexion::new(tree, &humanoid.arms[pair], outward, forward, true);
    let leg = Flexion::new(tree, &humanoid.legs[pair], -up, -forward, false);
    let cone = |range: &Range, neutral: Quat, rest: Quat, outside: Vec3| {
        // A mirror reverses Z and the sense of a twist.
        let handed = (neutral * Vec3::Z).dot(outside).signum();
        let [front, side] = range.centre.map(f32::to_radians);
        let [least, most] = range.twist.map(|twist| twist.to_radians() * handed);
        JointLimits {
            parent_axes: neutral * Quat::from_scaled_axis(Vec3::new(0.0, -side * handed, front)),
            child_axes: rest,
            swing: Some([range.swing[1], range.swing[0]].map(f32::to_radians)),
            twist: [least.min(most), least.max(most)],
        }
    };
    let about_rest = |range: &Range, rest: Quat| cone(range, rest, rest, rest * Vec3::Z);
    let has = |role: Role| parts.iter().any(|part| part.role == Some(role));
    Some(match part.role? {
        Role::Pelvis => return None,
        Role::Abdomen | Role::Chest if has(Role::Abdomen) && has(Role::Chest) => {
            about_rest(&SPINE, axes(up, forward))
        }
        Role::Abdomen | Role::Chest => about_rest(&WHOLE_SPINE, axes(up, forward)),
        Role::Head => about_rest(&NECK, axes(up, forward)),
        Role::UpperArm => cone(&SHOULDER, axes(outward, forward), axes(arm.upper, arm.toward), up),
        Role::Forearm => arm.hinge(),
        Role::Hand => about_rest(&WRIST, axes(arm.lower, arm.axis().cross(arm.lower))),
        Role::Thigh => {
            let front = if leg.reversed { leg.toward } else { -leg.toward };
            cone(&HIP, axes(-up, forward), axes(leg.upper, front), outward)
        }
        Role::Shin => leg.hinge(),
        Role::Foot => about_rest(&ANKLE, axes(leg.lower, forward)),
    })
}

/// How an arm or a leg folds.
struct Flexion {
    upper: Vec3,
    lower: Vec3,
    /// Where the lower segment goes as a straight limb starts to fold; at right angles to `upper`.
    toward: Vec3,
    /// Whether it is built to fold the other way, like a bird's leg.
    reversed: bool,
}

impl Flexion {
    /// A person's limb that points along `neutral` folds toward `default`. An arm can also turn far about its length.
    fn new(tree: &Tree, limb: &Limb, neutral: Vec3, default: Vec3, turns: bool) -> Self {
        let [first, middle, last] = limb.points(tree);
        let upper = (middle - first).normalize_or(neutral);
        let lower = (last - middle).normalize_or(upper);
        let default = Quat::from_rotation_arc(neutral, upper) * default;
        let shown = lower.reject_from_normalized(upper).normalize_or(default);
        let (bend, agreement) = (angle(upper, lower).to_degrees(), shown.dot(default));
        let reversed = agreement < -0.5 && bend > 1.5 * CLEAR_BEND;
        let is_clear = bend > CLEAR_BEND && agreement > if turns { -0.5 } else { 0.7 };
        if is_clear || reversed {
            return Self { upper, lower, toward: shown, reversed };
        }
        // Without a wrist or an ankle, a slight bend is only the shape of the skin.
        Self { upper, lower: if limb.end.is_some() { lower } else { upper }, toward: default, reversed }
    }

    fn axis(&self) -> Vec3 {
        self.upper.cross(self.toward)
    }

    fn hinge(&self) -> JointLimits {
        JointLimits::hinge(
            self.axis(),
            self.upper,
            self.lower,
            [-REST_MARGIN, FULL_BEND].map(f32::to_radians),
        )
    }
}

/// A limb that is clearly bent gets a hinge in that plane. Anything else gets a cone about its rest pose, wider for slender parts.
fn geometric(parts: &[Part], capsules: &[Capsule], child: usize) -> JointLimits {
    let (part, parent) = (&parts[child], parts[child].parent.unwrap_or(0));
    let lower = part.span.normalize_or(Vec3::Y);
    let upper = (part.origin - parts[parent].origin).normalize_or(lower);
    let slenderness = |capsule: &Capsule| 0.5 * capsule.length() / capsule.radius;
    let (own, above) = (slenderness(&capsules[child]), slenderness(&capsules[parent]));
    let bend = angle(upper, lower).to_degrees();
    let mid_limb = part.in_limb && parts[parent].in_limb;
    if mid_limb && (CLEAR_BEND..FULL_BEND).contains(&bend) && own > 1.8 {
        let range = [(bend - 60.0).max(0.0), (bend + 70.0).min(FULL_BEND)];
        return JointLimits::hinge(upper.cross(lower), upper, lower, range.map(f32::to_radians));
    }
    let (swing, twist) = match (part.in_limb, mid_limb) {
        (true, false) => (55.0, 20.0),
        (true, true) => ((15.0 * own).clamp(25.0, 50.0), 10.0),
        (false, _) => ((11.0 * (own + above)).clamp(20.0, 45.0), 15.0),
    };
    let rest = axes(lower, if lower.y.abs() < 0.8 { Vec3::Y } else { upper });
    JointLimits {
        parent_axes: rest,
        child_axes: rest,
        swing: Some([f32::to_radians(swing); 2]),
        twist: [-twist, twist].map(f32::to_radians),
    }
}

fn axes(x: Vec3, y: Vec3) -> Quat {
    Pose::from_axes(Vec3::ZERO, x, y).rotation
}

impl JointLimits {
    /// The hinge's angle is 0 when `lower` continues `upper`.
    fn hinge(axis: Vec3, upper: Vec3, lower: Vec3, twist: [f32; 2]) -> Self {
        Self { parent_axes: axes(axis, upper), child_axes: axes(axis, lower), swing: None, twist }
    }

    /// Widens the limits, if necessary, to hold the rest pose.
    fn widened_to_rest_pose(mut self) -> Self {
        let margin = REST_MARGIN.to_radians();
        let relative = self.parent_axes.conjugate() * self.child_axes;
        let relative = if relative.w < 0.0 { -relative } else { relative };
        let twist = 2.0 * relative.x.atan2(relative.w);
        let within_turn = |angle: f32| angle.clamp(-std::f32::consts::PI, std::f32::consts::PI);
        self.twist = [self.twist[0].min(twist - margin), self.twist[1].max(twist + margin)].map(within_turn);
        if let Some(limits) = &mut self.swing {
            let swing = (relative * Quat::from_rotation_x(-twist)).to_scaled_axis();
            let excess = (swing.y / (limits[0] - margin)).hypot(swing.z / (limits[1] - margin));
            *limits = limits.map(|limit| within_turn(limit * excess.max(1.0)));
        }
        self
    }

    /// Widens the limits to those of the same joint on the other side.
    fn widen_to_match(&mut self, twin: &Self) {
        let [least, most] = if twin.swing.is_some() { [-twin.twist[1], -twin.twist[0]] } else { twin.twist };
        self.twist = [self.twist[0].min(least), self.twist[1].max(most)];
        self.swing =
            self.swing.zip(twin.swing).map(|(own, other)| [own[0].max(other[0]), own[1].max(other[1])]);
    }
}
