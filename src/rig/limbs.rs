//! The limbs of a rig that bend at one joint to reach a point.

use super::{Rig, Segment, Segments};
use crate::error::{Error, Result};
use crate::geometry::CollisionFilter;

/// A leg or an arm, by the indices of its bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limb {
    pub(crate) upper: usize,
    pub(crate) lower: usize,
    /// Its foot or its hand, or else `lower`.
    pub(crate) end: usize,
    pub(crate) is_leg: bool,
}

impl Segments {
    /// The legs, and then the arms.
    pub(crate) fn bending_limbs(&self, rig: &Rig) -> Vec<Limb> {
        let limb = |first: usize| {
            let chain = rig.chain(first).into_iter();
            let chain: Vec<usize> = chain.filter(|&body| self.limbs[body] == first).collect();
            match (self.kinds[first], &chain[..]) {
                // A biped stands on its foot, and not on its toes.
                (Segment::Thigh, &[upper, lower, foot, ..]) if self.thighs.is_some() => {
                    Some(Limb { upper, lower, end: foot, is_leg: true })
                }
                (Segment::Thigh, &[upper, lower, ..]) => {
                    Some(Limb { upper, lower, end: *chain.last()?, is_leg: true })
                }
                (Segment::Limb, &[upper, lower]) => Some(Limb { upper, lower, end: lower, is_leg: false }),
                (Segment::Limb, &[.., upper, lower, end]) => Some(Limb { upper, lower, end, is_leg: false }),
                _ => None,
            }
        };
        let mut limbs: Vec<Limb> =
            (0..self.kinds.len()).filter(|&body| self.limbs[body] == body).filter_map(limb).collect();
        limbs.sort_by_key(|limb| !limb.is_leg);
        limbs
    }
}

impl Rig {
    /// Whether it is a character that the ground can bear, and that nothing holds in place.
    pub(crate) fn can_stand(&self) -> bool {
        let meets_level = |filter: CollisionFilter| filter.meets(CollisionFilter::LEVEL);
        !self.joints.is_empty()
            && self.bodies[0].simulate
            && self.bodies[0].colliders.iter().any(|collider| meets_level(collider.filter))
            && !self.bodies.iter().any(|body| body.pinned)
    }

    /// The error lists the bones that there are.
    pub(crate) fn arm_ending_in(&self, bone: &str) -> Result<Limb> {
        let (body, limbs) = (self.body_index(bone)?, Segments::of(self).bending_limbs(self));
        let arms = || limbs.iter().filter(|limb| !limb.is_leg);
        arms().find(|arm| arm.end == body).copied().ok_or_else(|| {
            let ends: Vec<&str> = arms().map(|arm| self.bodies[arm.end].bone.as_str()).collect();
            let others = if ends.is_empty() { "none".into() } else { ends.join(", ") };
            Error::input(format!("`{bone}` is not the end of an arm; there are: {others}"))
        })
    }
}
