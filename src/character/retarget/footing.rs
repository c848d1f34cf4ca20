//! Puts a humanoid's feet where those of the clip's own skeleton are, by bending its legs.
//!
//! Copying the legs' angles does that only for a skeleton of the same proportions.

use glam::{Affine3A, Quat, Vec3};

use super::comparison::RestComparison;
use super::matching::{Matching, Pair};
use crate::character::anatomy::Anatomy;
use crate::character::feet::Foot;
use crate::character::{Skeleton, Transform};

/// The hips come down for a foot that cannot reach, the less the higher it is, up to this fraction of the leg's length.
const NEAR_GROUND: f32 = 0.15;
/// A knee within this fraction of the leg's length from straight shows no way to bend.
const STRAIGHT: f32 = 0.02;

/// Arrays are `[source, target]`.
struct Leg {
    hip: Pair,
    knee: Pair,
    ankle: Pair,
    feet: [Foot; 2],
}

pub(super) struct Footing {
    legs: Vec<Leg>,
    /// The target's.
    forward: Vec3,
}

/// One pose of the source, and the target's, which is being worked out.
pub(super) struct Poses<'a> {
    pub(super) source: &'a [Affine3A],
    pub(super) skeleton: &'a Skeleton,
    pub(super) pose: &'a mut [Transform],
}

impl Footing {
    /// None unless both are humanoids that stand on the ground with their feet.
    pub(super) fn new(
        anatomies: [Option<&Anatomy>; 2],
        matching: &Matching,
        comparison: &RestComparison,
    ) -> Option<Self> {
        let anatomies = [anatomies[0].filter(|own| own.humanoid.is_some())?, anatomies[1]?];
        let feet = [0, 1].map(|side| Foot::all_of(anatomies[side], &comparison.rest[side]));
        let [hips, knees, ankles] = ["UpperLeg", "LowerLeg", "Foot"].map(|role| matching.both(role));
        let leg = |index: usize| {
            let ankle = ankles?[index];
            let foot = |side: usize| feet[side].iter().copied().find(|foot| foot.bone == ankle[side]);
            Some(Leg { hip: hips?[index], knee: knees?[index], ankle, feet: [foot(0)?, foot(1)?] })
        };
        let (legs, forward) = (vec![leg(0)?, leg(1)?], anatomies[1].humanoid.as_ref()?.forward);
        (comparison.stands && matching.role("hips").is_some()).then_some(Self { legs, forward })
    }

    /// Where each ankle is to be, and how far the hips must come down for that.
    pub(super) fn goals(&self, poses: &Poses<'_>, comparison: &RestComparison) -> (Vec<Vec3>, f32) {
        let RestComparison { rest, turn, scale, .. } = comparison;
        let model = poses.skeleton.to_model_space(poses.pose);
        let mut drop: f32 = 0.0;
        let mut goal = |leg: &Leg| {
            let [hip, knee, ankle] = leg.joints_in(&model);
            // The difference in stance turns with the foot, so that a planted one stays put.
            let hip_at_rest = comparison.points(leg.hip);
            let stance = hip_at_rest[1] - *turn * hip_at_rest[0] * *scale;
            let turned = model[leg.ankle[1]] * rest[1][leg.ankle[1]].inverse();
            let own = *turn * Vec3::from(poses.source[leg.ankle[0]].translation) * *scale;
            let height = leg.feet[0].height_in(poses.source) * *scale;
            let over_sole = ankle.y - leg.feet[1].height_in(&model);
            let goal = (own + turned.transform_vector3(stance.with_y(0.0))).with_y(height + over_sole);

            let length = hip.distance(knee) + knee.distance(ankle);
            let reach = (length.powi(2) - (goal - hip).with_y(0.0).length_squared())
                .max(0.25 * length * length)
                .sqrt();
            drop =
                drop.max((hip.y - goal.y - reach) * (1.0 - height / (NEAR_GROUND * length)).clamp(0.0, 1.0));
            goal
        };
        (self.legs.iter().map(&mut goal).collect(), drop)
    }

    /// Turns each thigh and shin to put the ankle there. The foot stays as it is turned.
    pub(super) fn reach(&self, poses: &mut Poses<'_>, comparison: &RestComparison, goals: &[Vec3]) {
        let rest = &comparison.rest[1];
        for (leg, &goal) in self.legs.iter().zip(goals) {
            let model = poses.skeleton.to_model_space(poses.pose);
            let [hip, knee, ankle] = leg.joints_in(&model);
            let (thigh, shin) = (hip.distance(knee), knee.distance(ankle));
            let Some(way) = (goal - hip).try_normalize().filter(|_| thigh * shin > 0.0) else { continue };
            let span = hip.distance(goal).clamp((thigh - shin).abs().max(1e-3 * thigh), thigh + shin);
            let front = (model[leg.hip[1]] * rest[leg.hip[1]].inverse()).transform_vector3(self.forward);
            let jut = (knee - hip).reject_from(ankle - hip) + STRAIGHT * (thigh + shin) * front.normalize();
            let along = 0.5 * (span + (thigh * thigh - shin * shin) / span);
            let out = (thigh * thigh - along * along).max(0.0).sqrt();
            let bent = hip + way * along + jut.reject_from_normalized(way).normalize_or_zero() * out;

            let upper = arc(knee - hip, bent - hip);
            let lower = arc(upper * (ankle - knee), hip + way * span - bent);
            poses.turn(leg.hip[1], upper);
            poses.turn(leg.knee[1], lower);
            if poses.skeleton.path_to_root(leg.ankle[1]).any(|bone| bone == leg.knee[1]) {
                poses.turn(leg.ankle[1], (lower * upper).inverse());
            }
        }
    }
}

impl Leg {
    /// The target's hip, knee and ankle.
    fn joints_in(&self, model: &[Affine3A]) -> [Vec3; 3] {
        [self.hip, self.knee, self.ankle].map(|[_, bone]| model[bone].translation.into())
    }
}

impl Poses<'_> {
    /// Turns a bone, and all below it, by a rotation in model space.
    fn turn(&mut self, bone: usize, by: Quat) {
        let path: Vec<usize> = self.skeleton.path_to_root(bone).skip(1).collect();
        let above =
            path.iter().rev().fold(Affine3A::IDENTITY, |above, &bone| above * self.pose[bone].to_affine());
        let (axis, angle) = by.to_axis_angle();
        let axis =
            (above.matrix3.inverse() * axis * above.matrix3.determinant().signum()).normalize_or_zero();
        self.pose[bone].rotation =
            (Quat::from_scaled_axis(axis * angle) * self.pose[bone].rotation).normalize();
    }
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    let across = from.cross(to);
    Quat::from_scaled_axis(across.normalize_or_zero() * across.length().atan2(from.dot(to)))
}
