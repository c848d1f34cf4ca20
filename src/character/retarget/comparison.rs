//! How two skeletons differ at rest: in facing, size and pose. Pairs are `[source, target]`.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::matching::{Matching, Pair};
use super::roles::{LIMBS, SIDES, common_ancestor};
use crate::character::{Character, Skeleton};

/// A measured turn this near to a right angle, in radians, is one; the rest is a stance that is not square.
const SQUARE_TOLERANCE: f32 = 0.2;
/// The heights of the lower ankle, in leg lengths, at which a skeleton is taken to stand on Y = 0.
const STANDING: std::ops::Range<f32> = -0.1..0.8;
/// Skeletons are of one build if their bones' lengths, at one scale, differ by less than this fraction in all.
const PROPORTION_TOLERANCE: f32 = 0.01;
/// Hips or a chest that differ by more radians than this at rest differ in pose, and not in anatomy.
const POSED_TRUNK: f32 = 0.3;

pub(super) struct RestComparison {
    /// Each bone in model space at rest.
    pub(super) rest: [Vec<Affine3A>; 2],
    /// Turns the source to face as the target does.
    pub(super) turn: Quat,
    /// The target's travel for each metre of the source's.
    pub(super) scale: f32,
    /// How far from their place at rest the target's hips are when it takes the source's rest pose.
    pub(super) hip_shift: Vec3,
    /// Whether both stand on Y = 0.
    pub(super) stands: bool,
    /// Whether the two have the same proportions.
    pub(super) same_proportions: bool,
    /// For each target bone, the rotation in model space that takes it from its rest pose to the source's.
    pub(super) corrections: Vec<Quat>,
}

impl RestComparison {
    pub(super) fn new(from: &Character, to: &Character, matching: &Matching) -> Self {
        let (source, target) = (&from.skeleton, &to.skeleton);
        let rest = [source, target].map(|skeleton| skeleton.rest_in_model_space());
        let mut comparison = Self {
            rest,
            turn: Quat::IDENTITY,
            scale: 1.0,
            hip_shift: Vec3::ZERO,
            stands: false,
            same_proportions: false,
            corrections: Vec::new(),
        };
        comparison.turn = match from.forward.zip(to.forward) {
            Some((from, to)) => Quat::from_rotation_y(from.zx().angle_to(to.zx())),
            None => comparison.measured_turn(matching),
        };

        // The hips' distance from a root is a pose, not a length.
        let hips = matching.role("hips");
        let lengths: Vec<Vec2> = (matching.pairs().filter(|&pair| Some(pair) != hips))
            .filter_map(|pair| Some(comparison.distances(pair, matching.parents(source, target, pair)?)))
            .collect();
        let total: Vec2 = lengths.iter().sum();
        let size = ratio(total).unwrap_or(1.0);
        let misfit: f32 = lengths.iter().map(|length| (length.x * size - length.y).abs()).sum();
        comparison.same_proportions = misfit < PROPORTION_TOLERANCE * total.y;
        let is_posed = from.rests_in_a_frame();
        let (scale, shift) = comparison.scale_and_hip_shift(matching, is_posed).unwrap_or((size, None));
        (comparison.scale, comparison.stands) = (scale, shift.is_some());
        comparison.hip_shift = shift.unwrap_or_default();
        comparison.corrections = comparison.pose_corrections(source, target, matching, is_posed);
        comparison
    }

    pub(super) fn points(&self, pair: Pair) -> [Vec3; 2] {
        [0, 1].map(|side| self.rest[side][pair[side]].translation.into())
    }

    /// Midway between the hip joints.
    pub(super) fn hip_centres(&self, matching: &Matching) -> Option<[Vec3; 2]> {
        let [left, right] = matching.both("UpperLeg")?.map(|pair| self.points(pair));
        Some([0, 1].map(|side| left[side].midpoint(right[side])))
    }

    fn distances(&self, a: Pair, b: Pair) -> Vec2 {
        Vec2::from([0, 1].map(|side| self.points(a)[side].distance(self.points(b)[side])))
    }

    /// Hip heights are compared with the legs straightened, because either skeleton may rest crouching. A source that
    /// rests in a frame of a clip shows neither the height of its ankles nor where its hips belong.
    fn scale_and_hip_shift(&self, matching: &Matching, is_posed: bool) -> Option<(f32, Option<Vec3>)> {
        let ([hip, _], [knee, _], feet) =
            (matching.both("UpperLeg")?, matching.both("LowerLeg")?, matching.both("Foot")?);
        let legs = self.distances(hip, knee) + self.distances(knee, feet[0]);
        let [left, right] = feet.map(|foot| Vec2::from(self.points(foot).map(|point| point.y)));
        let ankles = left.min(right);
        if !(ankles / legs).to_array().iter().all(|height| STANDING.contains(height)) {
            return Some((ratio(legs)?, None));
        }
        let scale = ratio(if is_posed { legs } else { ankles + legs })?;
        let [source, target] = self.hip_centres(matching)?;
        let shift = self.turn * source * scale - target;
        Some((scale, Some(if is_posed { shift } else { shift * Vec3::Y })))
    }

    /// The turn about Y that best lays the source's joints over the target's, seen from above.
    fn measured_turn(&self, matching: &Matching) -> Quat {
        // The roots of the limbs depend least on the pose.
        let pairs: Vec<Pair> = match matching.both("UpperLeg").zip(matching.both("UpperArm")) {
            Some((legs, arms)) => [legs, arms].concat(),
            None => matching.pairs().collect(),
        };
        let points: Vec<[Vec3; 2]> = pairs.iter().map(|&pair| self.points(pair)).collect();
        let middle =
            [0, 1].map(|side| points.iter().map(|both| both[side]).sum::<Vec3>() / points.len() as f32);
        let (mut agreement, mut spread) = (Vec2::ZERO, 0.0);
        for both in points {
            let (from, to) = (both[0] - middle[0], both[1] - middle[1]);
            agreement += Vec2::new(from.zx().dot(to.zx()), from.zx().perp_dot(to.zx()));
            spread += from.length() * to.length();
        }
        // A vertical chain has no facing.
        let angle = if agreement.length() > 1e-3 * spread { agreement.to_angle() } else { 0.0 };
        let square = (angle / FRAC_PI_2).round() * FRAC_PI_2;
        Quat::from_rotation_y(if (angle - square).abs() < SQUARE_TOLERANCE { square } else { angle })
    }

    /// For the target's hips and the top of its back, the rotation that sets them as the source's are.
    fn trunk_corrections(&self, target: &Skeleton, matching: &Matching) -> Option<[(usize, Quat); 2]> {
        let (legs, arms, hips) =
            (matching.both("UpperLeg")?, matching.both("UpperArm")?, matching.role("hips")?);
        let chest = common_ancestor(target, arms[0][1], arms[1][1])?;
        let waist = target.path_to_root(chest).take_while(|&bone| bone != hips[1]).last()?;
        let pair = |bone: usize| Some(self.points([matching.source_of[bone]?, bone]));
        let between = |[left, right]: [Pair; 2], side: usize| {
            self.points(left)[side].midpoint(self.points(right)[side])
        };
        let turn = |limbs: [Pair; 2], up: [Vec3; 2]| {
            let [from, to] = [0, 1].map(|side| {
                let across = (self.points(limbs[0])[side] - self.points(limbs[1])[side]).normalize();
                let up = up[side].reject_from_normalized(across).normalize();
                Quat::from_mat3(&Mat3::from_cols(across, up, across.cross(up)))
            });
            Some(self.turn * from * to.inverse()).filter(|turn| turn.is_finite())
        };
        let (waist, top) = (pair(waist)?, pair(chest)?);
        let of_hips = turn(legs, [0, 1].map(|side| waist[side] - between(legs, side)))?;
        Some([(hips[1], of_hips), (chest, turn(arms, [0, 1].map(|side| between(arms, side) - top[side]))?)])
    }

    /// Swings limbs to point as the source's do. Collarbones and feet are left alone, since differences there come from
    /// anatomy and not from pose. So is the trunk, unless the source is known to be posed.
    fn pose_corrections(
        &self,
        source: &Skeleton,
        target: &Skeleton,
        matching: &Matching,
        is_posed: bool,
    ) -> Vec<Quat> {
        let trunk = self.trunk_corrections(target, matching).filter(|_| is_posed);
        let mut children: Vec<Vec<Pair>> = vec![Vec::new(); target.bones.len()];
        for pair in matching.pairs() {
            if let Some([_, parent]) = matching.parents(source, target, pair) {
                children[parent].push(pair);
            }
        }
        let mut aims: Vec<Option<Pair>> = (children.iter().zip(&target.bones).zip(&matching.is_human))
            .map(|((children, bone), &is_human)| match children[..] {
                [only] if !is_human && bone.parent.is_some() => Some(only),
                _ => None,
            })
            .collect();
        if let Some([_, hips]) = matching.role("hips") {
            target.path_to_root(hips).for_each(|bone| aims[bone] = None);
        }
        let mut is_foot = vec![false; target.bones.len()];
        for side in SIDES {
            let role = |role: &str| matching.role(&format!("{side}{role}"));
            for ([_, bone], next) in LIMBS.iter().filter_map(|[bone, next]| role(bone).zip(role(next))) {
                aims[bone] = Some(next);
            }
            role("Foot").into_iter().for_each(|[_, foot]| is_foot[foot] = true);
        }

        let mut corrections: Vec<Quat> = Vec::with_capacity(target.bones.len());
        for (index, bone) in target.bones.iter().enumerate() {
            let above =
                bone.parent.filter(|_| !is_foot[index]).map_or(Quat::IDENTITY, |parent| corrections[parent]);
            let swing = aims[index].zip(matching.source_of[index]).and_then(|(next, from)| {
                let (start, end) = (self.points([from, index]), self.points(next));
                // Joints that all but coincide give no direction.
                let direction = |side: usize| {
                    let along = end[side] - start[side];
                    along.try_normalize().filter(|_| along.length() > 1e-4 * start[side].length())
                };
                Some(arc(above * direction(1)?, self.turn * direction(0)?))
            });
            let whole =
                trunk.iter().flatten().find(|own| own.0 == index && own.1.angle_between(above) > POSED_TRUNK);
            corrections.push(whole.map_or(swing.unwrap_or_default() * above, |own| own.1));
        }
        corrections
    }
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    Quat::from_rotation_arc(from.normalize(), to.normalize()).normalize()
}

fn ratio(lengths: Vec2) -> Option<f32> {
    Some(lengths.y / lengths.x).filter(|ratio| ratio.is_normal())
}
