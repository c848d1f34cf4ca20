//! Fits a character as a rig that has only some of its bodies needs it, and updates the bodies that nobody has shaped.

use super::colliders::{KINDS, kind_of};
use crate::character::Character;
use crate::error::Result;
use crate::rig::symmetry::Mirror;
use crate::rig::{FitOptions, Rig};

/// A mass that is within this share of the fitter's has not been set by hand.
const SAME_MASS: f32 = 0.01;

/// A fit in which these bones have bodies, and so do all that the fitter would choose, so that none takes the skin of
/// a limb that is yet to get its own. The bones between two of them along one limb, or the trunk, go to the upper.
pub(super) fn fit_around(character: &Character, bones: &[String], options: &FitOptions) -> Result<Rig> {
    let options = FitOptions { joints: true, ..options.clone() };
    let with_all = FitOptions { include: bones.to_vec(), ..options.clone() };
    // If those bones have no skin, fall back to the default fit, which still fails on bad options.
    let whole = Rig::fit(character, &with_all).or_else(|_| Rig::fit(character, &options))?;
    let (twins, is_wanted) =
        (Mirror::of(&whole).twins, |body: usize| bones.contains(&whole.bodies[body].bone));
    let is_between = |&body: &usize| {
        let upper = whole.ancestors(body).find(|&above| is_wanted(above));
        let is_alike = |other: usize| (twins[other] == other) == (twins[body] == body);
        !is_wanted(body)
            && upper.is_some_and(is_alike)
            && whole.chain(body).into_iter().any(|below| is_wanted(below) && is_alike(below))
    };
    let exclude: Vec<String> =
        (0..whole.bodies.len()).filter(is_between).map(|body| whole.bodies[body].bone.clone()).collect();
    if exclude.is_empty() {
        return Ok(whole);
    }
    Ok(Rig::fit(character, &FitOptions { exclude, ..with_all }).unwrap_or(whole))
}

impl Rig {
    /// The body that one hangs from, that body's, and so on.
    pub(super) fn ancestors(&self, body: usize) -> impl Iterator<Item = usize> {
        let above = |body: usize| Some(self.joints[self.joint_above(body)?].parent);
        std::iter::successors(above(body), move |&body| above(body)).take(self.bodies.len())
    }

    /// How much heavier its bodies are than those on the same bones of a fit.
    fn weight_over(&self, fitted: &Self) -> f32 {
        let common = fitted
            .bodies
            .iter()
            .filter_map(|body| Some(self.bodies[self.body_on(&body.bone)?].mass / body.mass));
        let mut ratios: Vec<f32> = common.collect();
        ratios.sort_by(f32::total_cmp);
        ratios.get(ratios.len() / 2).copied().unwrap_or(1.0)
    }

    /// A fit, rescaled to this rig's masses.
    pub(super) fn reweighed(&self, mut fitted: Self) -> Result<Self> {
        fitted.set_mass(fitted.mass() * self.weight_over(&fitted)).map(|()| fitted)
    }

    /// Takes each body that is as the fitter made it for the bones `before`, and fits it for the bones `after`.
    pub(super) fn refit_unshaped(
        &mut self,
        character: &Character,
        [before, after]: [&[String]; 2],
        options: &FitOptions,
    ) -> Result<()> {
        for collider in KINDS {
            if !self.bodies.iter().any(|body| body.colliders.first().map(kind_of) == Some(collider)) {
                continue;
            }
            let options = FitOptions { collider, ..options.clone() };
            let (old, new) =
                (fit_around(character, before, &options)?, fit_around(character, after, &options)?);
            let weight = self.weight_over(&old);
            let unshaped = |index: usize| {
                let own = &self.bodies[index];
                let [old, new] = [&old, &new].map(|fit| fit.body_on(&own.bone).map(|at| &fit.bodies[at]));
                Some((index, old.filter(|old| old.colliders == own.colliders)?, new?))
            };
            let unshaped: Vec<_> = (0..self.bodies.len()).filter_map(unshaped).collect();
            if unshaped.iter().all(|(_, old, new)| old.colliders == new.colliders) {
                continue;
            }
            for (index, old, new) in unshaped {
                self.edit_body(index, None, |body| {
                    body.colliders.clone_from(&new.colliders);
                    if old.mass != new.mass && (body.mass / (weight * old.mass) - 1.0).abs() < SAME_MASS {
                        (body.mass, body.inertia_scale) = (weight * new.mass, new.inertia_scale);
                    }
                });
            }
        }
        Ok(())
    }
}
