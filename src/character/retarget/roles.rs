//! Which bone of a skeleton is which human bone, by VRM's names for them.

use std::collections::BTreeMap;

use super::bone_names::NormalizedName;
use crate::character::Skeleton;
use crate::character::anatomy::Anatomy;
use crate::character::anatomy::humanoid::{Humanoid, Role};
use crate::character::anatomy::tree::Tree;

pub(super) const SIDES: [&str; 2] = ["left", "right"];
/// Each bone of a limb, and the one that it points at.
pub(super) const LIMBS: [[&str; 2]; 4] =
    [["UpperArm", "LowerArm"], ["LowerArm", "Hand"], ["UpperLeg", "LowerLeg"], ["LowerLeg", "Foot"]];

pub(super) struct Roles {
    pub(super) bones: BTreeMap<String, usize>,
    /// Whether the bones' names failed, so that they say little about any other bone either.
    pub(super) are_by_shape: bool,
}

impl Roles {
    /// As the file gives them, as the names suggest, and as the anatomy shows.
    pub(super) fn of(skeleton: &Skeleton, anatomy: Option<&Anatomy>) -> Self {
        let mut bones = by_name(skeleton);
        let by_shape =
            anatomy.and_then(|own| Some(by_shape(&own.tree, own.humanoid.as_ref()?))).unwrap_or_default();
        let limbs = SIDES.iter().flat_map(|side| LIMBS.map(|[bone, _]| format!("{side}{bone}")));
        let are_by_shape = !by_shape.is_empty() && !limbs.into_iter().all(|role| bones.contains_key(&role));
        for (role, bone) in by_shape {
            if are_by_shape || !bones.contains_key(&role) && !bones.values().any(|&taken| taken == bone) {
                bones.retain(|_, taken| *taken != bone);
                bones.insert(role, bone);
            }
        }
        // Some rigs call the pelvis `spine`, and some hang the legs from a bone above their `hips`.
        let ends = ["leftUpperLeg", "rightUpperLeg", "head"].map(|role| bones.get(role).copied());
        if let [Some(left), Some(right), Some(head)] = ends
            && let Some(fork) =
                common_ancestor(skeleton, left, right).and_then(|legs| common_ancestor(skeleton, legs, head))
            && !bones.get("hips").is_some_and(|&hips| skeleton.path_to_root(fork).any(|bone| bone == hips))
        {
            bones.insert("hips".into(), fork);
        }
        Self { bones, are_by_shape }
    }

    pub(super) fn of_bone(&self, bone: usize) -> Option<String> {
        self.bones.iter().find(|role| *role.1 == bone).map(|role| role.0.clone())
    }
}

fn by_name(skeleton: &Skeleton) -> BTreeMap<String, usize> {
    let mut roles = BTreeMap::new();
    let bones = || skeleton.bones.iter().enumerate();
    let given = bones().filter_map(|(index, bone)| Some((bone.humanoid.clone()?, index)));
    let suggested = (bones().filter(|(_, bone)| bone.humanoid.is_none()))
        .filter_map(|(index, bone)| Some((NormalizedName::new(&bone.name).role()?, index)));
    for (role, bone) in given.chain(suggested) {
        roles.entry(role).or_insert(bone);
    }
    roles
}

fn by_shape(tree: &Tree, humanoid: &Humanoid) -> Vec<(String, usize)> {
    let part = |role: Role| humanoid.parts.iter().find(|part| part.1 == role).map(|part| part.0);
    let middle =
        [("hips", part(Role::Pelvis)), ("neck", humanoid.neck.last().copied()), ("head", part(Role::Head))];
    let mut roles: Vec<(String, Option<usize>)> = middle.map(|(role, bone)| (role.to_owned(), bone)).into();
    for (index, side) in SIDES.into_iter().enumerate() {
        let (arm, leg, other_arm) = (humanoid.arms[index], humanoid.legs[index], humanoid.arms[1 - index]);
        let collarbone =
            tree.nodes[arm.upper].parent.filter(|&bone| !tree.is_ancestor(bone, other_arm.upper));
        let limbs = [
            ("Shoulder", collarbone),
            ("UpperArm", Some(arm.upper)),
            ("LowerArm", Some(arm.lower)),
            ("Hand", arm.end),
            ("UpperLeg", Some(leg.upper)),
            ("LowerLeg", Some(leg.lower)),
            ("Foot", leg.end),
            ("Toes", leg.end.and_then(|foot| tree.main_child(foot))),
        ];
        roles.extend(limbs.map(|(role, bone)| (format!("{side}{role}"), bone)));
    }
    roles.into_iter().filter_map(|(role, bone)| Some((role, bone?))).collect()
}

pub(super) fn common_ancestor(skeleton: &Skeleton, mut a: usize, mut b: usize) -> Option<usize> {
    while a != b {
        // The later bone cannot be above the earlier one.
        (a, b) = (a.min(b), skeleton.bones[a.max(b)].parent?);
    }
    Some(a)
}
