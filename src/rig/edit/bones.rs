//! The bones that a command affects besides the selected ones.

use crate::character::{Character, Skeleton};
use crate::error::Result;
use crate::rig::{FitOptions, Rig};

/// The least weight by which a bone counts as moving skin.
const MIN_WEIGHT: f32 = 0.2;

impl Skeleton {
    /// A bone's parent, its parent, and so on.
    pub(crate) fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.bones[bone].parent, |&bone| self.bones[bone].parent)
    }

    pub(crate) fn is_below(&self, bone: usize, tops: &[usize]) -> bool {
        self.ancestors(bone).any(|above| tops.contains(&above))
    }
}

impl Rig {
    /// The given bones and their ancestors that have no body, except unskinned nodes above the whole character.
    pub(crate) fn missing_ancestry(&self, character: &Character, bones: &[usize]) -> Vec<String> {
        let (skeleton, skinned) = (&character.skeleton, skinned_bones(character));
        let has_body = |bone: usize| self.body_on(&skeleton.bones[bone].name).is_some();
        let is_in_body = |bone: usize| skinned[bone] || skeleton.ancestors(bone).any(has_body);
        let is_wanted = |&bone: &usize| {
            let is_ancestor = bones.iter().any(|&below| skeleton.is_below(below, &[bone]));
            !has_body(bone) && (bones.contains(&bone) || is_ancestor && is_in_body(bone))
        };
        (0..skeleton.bones.len()).filter(is_wanted).map(|bone| skeleton.bones[bone].name.clone()).collect()
    }
}

/// The given bones, and the descendants that a fit would give bodies. An unskinned parent node is left out.
pub(crate) fn with_children(
    character: &Character,
    bones: &[usize],
    options: &FitOptions,
) -> Result<Vec<String>> {
    let (skeleton, skinned, fitted) =
        (&character.skeleton, skinned_bones(character), Rig::fit(character, options)?);
    let is_fitted = |bone: usize| fitted.body_on(&skeleton.bones[bone].name).is_some();
    let below: Vec<usize> =
        (0..skeleton.bones.len()).filter(|&bone| is_fitted(bone) && skeleton.is_below(bone, bones)).collect();
    let own = bones.iter().copied().filter(|&bone| skinned[bone] || is_fitted(bone) || below.is_empty());
    let own: Vec<usize> = own.filter(|bone| !below.contains(bone)).collect();
    Ok(own.into_iter().chain(below).map(|bone| skeleton.bones[bone].name.clone()).collect())
}

fn skinned_bones(character: &Character) -> Vec<bool> {
    let mut skinned = vec![false; character.skeleton.bones.len()];
    for mesh in &character.meshes {
        for influence in mesh.influences.iter().filter(|influence| influence.weight >= MIN_WEIGHT) {
            skinned[mesh.bindings[influence.binding as usize].0] = true;
        }
    }
    skinned
}
