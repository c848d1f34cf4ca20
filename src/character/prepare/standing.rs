//! Finds a humanoid, whichever way up it is.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Quat, Vec3};

use crate::character::Character;
use crate::character::anatomy::Anatomy;
use crate::character::anatomy::humanoid::{Humanoid, Role};
use crate::character::anatomy::limb::{Limb, angle};
use crate::character::anatomy::names::Kind;
use crate::character::anatomy::tree::Tree;

/// Legs within this many radians of the trunk's line are a biped's. An animal that is stood on its tail has no such legs.
const STRAIGHT: f32 = 0.5;
/// The most of a humanoid's skin that is in tails, wings and the like.
const SPARE_SKIN: f32 = 0.15;
/// A skeleton with more bones is only tried as it is.
const MAX_TURNED_BONES: usize = 2048;

/// A humanoid's anatomy, once it has been turned upright.
pub(super) struct Standing {
    pub(super) turn: Quat,
    pub(super) tree: Tree,
    pub(super) humanoid: Humanoid,
}

impl Standing {
    pub(super) fn at_rest(character: &Character) -> Option<Self> {
        Self::of(character, &character.skeleton.rest_in_model_space())
    }

    /// `bones` are in model space.
    pub(super) fn of(character: &Character, bones: &[Affine3A]) -> Option<Self> {
        let turned = |turn: Quat| {
            let bones: Vec<Affine3A> = bones.iter().map(|&bone| Affine3A::from_quat(turn) * bone).collect();
            let Anatomy { tree, humanoid, .. } = Anatomy::best(character, &bones)?;
            humanoid.filter(|humanoid| humanoid.up == Vec3::Y).map(|humanoid| Self { turn, tree, humanoid })
        };
        let quarters = [FRAC_PI_2, -FRAC_PI_2];
        let others =
            quarters.map(Quat::from_rotation_x).into_iter().chain(quarters.map(Quat::from_rotation_z));
        let others = others.chain([Quat::from_rotation_z(PI)]).filter(|_| bones.len() <= MAX_TURNED_BONES);
        turned(Quat::IDENTITY).or_else(|| others.filter_map(turned).find(Self::is_surely_human))
    }

    pub(super) fn height(&self) -> f32 {
        self.tree.height
    }

    /// Many a creature has two pairs of limbs that pass for arms and legs from some side.
    pub(super) fn is_surely_human(&self) -> bool {
        let (tree, Humanoid { arms, legs, parts, .. }) = (&self.tree, &self.humanoid);
        let trunk = arms[0].points(tree)[0] + arms[1].points(tree)[0]
            - legs[0].points(tree)[0]
            - legs[1].points(tree)[0];
        let is_straight = |leg: &Limb| angle(trunk, leg.points(tree)[0] - leg.points(tree)[2]) < STRAIGHT;
        let is_named = arms.iter().all(|arm| tree.nodes[arm.upper].hint.kind == Kind::UpperArm);
        let is_in_part = tree.inherit(|bone, above: bool| {
            above || self.humanoid.role_of(bone).is_some_and(|(role, _)| role > Role::Chest)
        });
        let is_spare =
            |&bone: &usize| !is_in_part[bone] && !parts.iter().any(|part| tree.is_ancestor(bone, part.0));
        let spare: f32 = tree
            .subtree(tree.root)
            .iter()
            .filter(|bone| is_spare(bone))
            .map(|&bone| tree.nodes[bone].skin_moments.area())
            .sum();
        let is_plain = spare < SPARE_SKIN * tree.nodes[tree.root].subtree_moments.area();
        legs.iter().all(is_straight)
            && (is_named || is_plain && parts.iter().any(|part| part.1 == Role::Head))
    }

    /// Midway between the hip joints, given the bones in model space.
    pub(super) fn hips_in(&self, bones: &[Affine3A]) -> Vec3 {
        middle_of(self.humanoid.legs, bones)
    }

    /// From there to between the shoulders.
    pub(super) fn trunk_in(&self, bones: &[Affine3A]) -> Vec3 {
        middle_of(self.humanoid.arms, bones) - self.hips_in(bones)
    }

    /// The height of the lower ankle, or knee if there is none.
    pub(super) fn ankle_height_in(&self, bones: &[Affine3A]) -> f32 {
        let [left, right] = self.humanoid.legs.map(|leg| bones[leg.end.unwrap_or(leg.lower)].translation.y);
        left.min(right)
    }
}

fn middle_of(pair: [Limb; 2], bones: &[Affine3A]) -> Vec3 {
    bones[pair[0].upper].translation.midpoint(bones[pair[1].upper].translation).into()
}
