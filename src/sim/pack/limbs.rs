//! Packs a rig's legs and arms for `shaders/sim/agents/two_bone.wgsl`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::rigs::PlacedRig;
use crate::geometry::Pose;
use crate::rig::{Joint, Limb};
use crate::sim::layout::{self, Row};

/// A knee's own hinge is used if its cosine with the axis that the clips bend it about is above this.
const NEAR_HINGE: f32 = 0.8;
/// A foot with no toe bone has its ball this many times as far from the ankle as its centre of mass.
const BALL_SHARE: f32 = 1.6;

pub(super) struct LimbPacker<'a> {
    pub(super) placed: &'a PlacedRig,
    /// The point on the ground that it stands over, and the way that it faces.
    pub(super) base: Vec3,
    pub(super) forward: Vec3,
    /// Some poses of its bones that show how its limbs bend.
    pub(super) poses: &'a [Vec<Pose>],
}

impl LimbPacker<'_> {
    /// Adds the limb's members to `rows`.
    pub(super) fn pack(&self, limb: Limb, rows: &mut Vec<Row>) -> layout::Limb {
        let rig = &self.placed.rig;
        let beyond = rig.chain(limb.lower);
        let foot =
            if limb.is_leg && limb.end != limb.lower { rig.chain(self.after(limb)) } else { Vec::new() };
        let part = |body: usize| u32::from(beyond.contains(&body)) + u32::from(foot.contains(&body));
        let first_member = rows.len();
        rows.extend(rig.chain(limb.upper).into_iter().map(|body| [body as u32, part(body), 0, 0]));

        let [hip, knee] = [limb.upper, limb.lower].map(|body| self.joint_place(body));
        let [heel, ball] = self.sole(limb);
        let ankle = match limb.end == limb.lower {
            true if limb.is_leg => heel,
            true => self.at_rest(limb.lower).position,
            false => self.joint_place(self.after(limb)),
        };
        let within = |body: usize, point: Vec3| self.at_rest(body).inverse().transform_point(point);
        layout::Limb {
            hip: within(limb.upper, hip),
            upper: limb.upper as u32,
            knee: within(limb.upper, knee),
            lower: limb.lower as u32,
            hinge: self.at_rest(limb.upper).rotation.inverse() * self.hinge(limb, [hip, knee, ankle]),
            end: limb.end as u32,
            ankle: within(limb.lower, ankle),
            is_leg: limb.is_leg.into(),
            heel: within(limb.end, heel),
            first_member: first_member as u32,
            ball: within(limb.end, ball),
            member_count: (rows.len() - first_member) as u32,
            home: heel.midpoint(ball).xz(),
            sole: if heel == ball { Vec2::ZERO } else { (ball - heel).xz() },
        }
    }

    /// The pose in model space of a body's centre of mass.
    fn at_rest(&self, body: usize) -> Pose {
        self.placed.rig.bodies[body].rest * self.placed.mass_frames[body]
    }

    fn joint_above(&self, body: usize) -> Option<&Joint> {
        self.placed.rig.joints.iter().find(|joint| joint.child == body)
    }

    fn joint_place(&self, body: usize) -> Vec3 {
        let anchor = self.joint_above(body).map_or(Vec3::ZERO, |joint| joint.child_frame.position);
        self.placed.rig.bodies[body].rest.transform_point(anchor)
    }

    /// The body after the lower one, on the way to the end.
    fn after(&self, limb: Limb) -> usize {
        let parent = |&body: &usize| self.joint_above(body).map(|joint| joint.parent);
        let upward = std::iter::successors(Some(limb.end), parent).take(self.placed.rig.bodies.len());
        upward.take_while(|&body| body != limb.lower).last().unwrap_or(limb.end)
    }

    /// The heel and the ball at rest. A paw, or a leg with no foot, has one point.
    fn sole(&self, limb: Limb) -> [Vec3; 2] {
        let body = &self.placed.rig.bodies[limb.end];
        let (ankle, centre) = (self.joint_place(limb.end), self.at_rest(limb.end).position);
        let ([a, b], _) = body.capsule_at(body.rest);
        let is_upright = (a - b).y.abs() > 0.7 * a.distance(b) && a != b;
        if limb.end == limb.lower || is_upright {
            return [if a.y < b.y { a } else { b }.with_y(self.base.y); 2];
        }
        let animation = &self.placed.clips.animation;
        let skeleton = &animation.character.skeleton;
        let toe = skeleton.bones.iter().position(|bone| bone.parent == Some(animation.bones[limb.end]));
        let guess = ankle + BALL_SHARE * (centre - ankle);
        let toe = toe.map(|bone| Vec3::from(skeleton.rest_in_model_space()[bone].translation));
        let ball = toe.filter(|toe| toe.xz().distance(guess.xz()) < ankle.xz().distance(guess.xz()));
        [ankle, ball.unwrap_or(guess)].map(|point| point.with_y(self.base.y))
    }

    /// In model space at rest. Where nothing shows how it bends, knees go forward and elbows back.
    fn hinge(&self, limb: Limb, [hip, knee, ankle]: [Vec3; 3]) -> Vec3 {
        let [upper, lower] = [limb.upper, limb.lower].map(|body| self.placed.rig.bodies[body].rest);
        let bend = |pose: &Vec<Pose>| {
            let moved = upper * pose[limb.upper].inverse() * pose[limb.lower] * lower.inverse();
            (hip - knee).normalize_or_zero().cross((moved.transform_point(ankle) - knee).normalize_or_zero())
        };
        let folded = if limb.is_leg { -self.forward } else { self.forward };
        let usual = (hip - knee).normalize_or_zero().cross(folded);
        let axis = (self.poses.iter().map(bend).sum::<Vec3>() + 0.3 * usual).normalize_or(Vec3::X);
        let own =
            self.joint_above(limb.lower).map_or(axis, |joint| (lower * joint.child_frame).rotation * Vec3::X);
        if own.dot(axis).abs() > NEAR_HINGE { own * own.dot(axis).signum() } else { axis }
    }
}
