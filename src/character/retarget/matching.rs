//! Matches the bones of the source skeleton, which has the clips, to those of the target.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::iter::successors;

use super::bone_names::NormalizedName;
use crate::character::Skeleton;

/// A bone of the source and a bone of the target.
pub(super) type Pair = [usize; 2];

pub(super) struct Matching {
    pub(super) source_of: Vec<Option<usize>>,
    pub(super) target_of: Vec<Option<usize>>,
    /// The VRM roles that both skeletons have a bone for. `hips` is the bone that carries legs and trunk.
    pub(super) roles: BTreeMap<String, Pair>,
    /// For each target bone, whether it has a role or is part of the back.
    pub(super) is_human: Vec<bool>,
}

impl Matching {
    pub(super) fn new(source: &Skeleton, target: &Skeleton) -> Self {
        let skeletons = [source, target];
        let [source_roles, target_roles] = skeletons.map(roles);
        let shared = source_roles.into_iter().filter_map(|(role, bone)| {
            let pair = [bone, *target_roles.get(&role)?];
            Some((role, pair))
        });
        let mut matching = Self {
            source_of: vec![None; target.bones.len()],
            target_of: vec![None; source.bones.len()],
            roles: shared.collect(),
            is_human: vec![false; target.bones.len()],
        };
        target_roles.values().for_each(|&bone| matching.is_human[bone] = true);

        // From the surest evidence to the weakest. A bone keeps its first match.
        matching.link_equal(skeletons, |skeleton, bone| skeleton.bones[bone].humanoid.clone());
        matching.link_spine(skeletons);
        matching.link_equal(skeletons, |skeleton, bone| Some(full_name(skeleton, bone)));
        matching.link_equal(skeletons, |skeleton, bone| {
            Some(&skeleton.bones[bone].name)
                .filter(|name| !is_generated(name))
                .map(|name| NormalizedName::new(name))
        });
        matching.roles.clone().into_values().for_each(|pair| matching.link(pair));
        // Names may have paired a role's target with another bone, as `hand` with `hand` beside a `wrist`.
        for pair in matching.roles.values_mut() {
            match (matching.source_of[pair[1]], matching.target_of[pair[0]]) {
                (Some(source), _) => pair[0] = source,
                (None, Some(target)) => pair[1] = target,
                (None, None) => {}
            }
        }
        matching
    }

    /// In the order of the target's bones.
    pub(super) fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.source_of.iter().enumerate().filter_map(|(target, &source)| Some([source?, target]))
    }

    pub(super) fn role(&self, role: &str) -> Option<Pair> {
        self.roles.get(role).copied()
    }

    /// The left and the right one, given the end of their names.
    pub(super) fn both(&self, role: &str) -> Option<[Pair; 2]> {
        Some([self.role(&format!("left{role}"))?, self.role(&format!("right{role}"))?])
    }

    /// The parents of a pair, if they are a pair too.
    pub(super) fn parents(&self, source: &Skeleton, target: &Skeleton, [from, to]: Pair) -> Option<Pair> {
        let parents = [source.bones[from].parent?, target.bones[to].parent?];
        (self.source_of[parents[1]] == Some(parents[0])).then_some(parents)
    }

    fn link(&mut self, [source, target]: Pair) {
        if self.target_of[source].is_none() && self.source_of[target].is_none() {
            (self.target_of[source], self.source_of[target]) = (Some(target), Some(source));
        }
    }

    fn link_equal<K: Eq + Hash>(
        &mut self,
        [source, target]: [&Skeleton; 2],
        key: impl Fn(&Skeleton, usize) -> Option<K>,
    ) {
        // Backward, so that the first of several equal bones is the last put in and the first taken out.
        let mut free: HashMap<K, Vec<usize>> = HashMap::new();
        for bone in (0..source.bones.len()).rev().filter(|&bone| self.target_of[bone].is_none()) {
            if let Some(key) = key(source, bone) {
                free.entry(key).or_default().push(bone);
            }
        }
        for bone in 0..target.bones.len() {
            if self.source_of[bone].is_none()
                && let Some(equal) = key(target, bone).and_then(|key| free.get_mut(&key)?.pop())
            {
                self.link([equal, bone]);
            }
        }
    }

    /// Matches spine bones by order, since conventions give the same names to different ones.
    fn link_spine(&mut self, skeletons: [&Skeleton; 2]) {
        let Some((hips, top)) = self.role("hips").zip(self.role("neck").or(self.role("head"))) else {
            return;
        };
        let [Some(source), Some(target)] = [0, 1].map(|side| {
            let above: Vec<usize> = path_to_root(skeletons[side], top[side]).skip(1).collect();
            above.iter().position(|&bone| bone == hips[side]).map(|end| above[..end].to_vec())
        }) else {
            return;
        };
        self.link(hips);
        target.iter().for_each(|&bone| self.is_human[bone] = true);
        // From the top, which carries the arms, with the fewer bones spread evenly over the more.
        let count = source.len().min(target.len());
        for step in 0..count {
            self.link([&source, &target].map(|back| back[step * back.len() / count]));
        }
    }
}

/// A bone, its parent, and so on up to its root.
pub(super) fn path_to_root(skeleton: &Skeleton, bone: usize) -> impl Iterator<Item = usize> {
    successors(Some(bone), |&bone| skeleton.bones[bone].parent)
}

/// Whether the reader named the bone after its node's number.
fn is_generated(name: &str) -> bool {
    name.strip_prefix("node_").is_some_and(|number| number.parse::<usize>().is_ok())
}

/// A node's number means something only in the same hierarchy, so the parent's name is part of such a name.
fn full_name(skeleton: &Skeleton, bone: usize) -> (String, Option<String>) {
    let bone = &skeleton.bones[bone];
    let parent = bone.parent.filter(|_| is_generated(&bone.name));
    (bone.name.clone(), parent.map(|parent| skeleton.bones[parent].name.clone()))
}

/// Roles as the file gives them, and then as the names suggest.
fn roles(skeleton: &Skeleton) -> BTreeMap<String, usize> {
    let mut roles = BTreeMap::new();
    let bones = || skeleton.bones.iter().enumerate();
    let given = bones().filter_map(|(index, bone)| Some((bone.humanoid.clone()?, index)));
    let suggested = (bones().filter(|(_, bone)| bone.humanoid.is_none()))
        .filter_map(|(index, bone)| Some((NormalizedName::new(&bone.name).role()?, index)));
    for (role, bone) in given.chain(suggested) {
        roles.entry(role).or_insert(bone);
    }
    // Some rigs call the pelvis `spine`, and some hang the legs from a bone above their `hips`.
    let ends = ["leftUpperLeg", "rightUpperLeg", "head"].map(|role| roles.get(role).copied());
    if let [Some(left), Some(right), Some(head)] = ends
        && let Some(fork) =
            common_ancestor(skeleton, left, right).and_then(|legs| common_ancestor(skeleton, legs, head))
        && !roles.get("hips").is_some_and(|&hips| path_to_root(skeleton, fork).any(|bone| bone == hips))
    {
        roles.insert("hips".into(), fork);
    }
    roles
}

fn common_ancestor(skeleton: &Skeleton, mut a: usize, mut b: usize) -> Option<usize> {
    while a != b {
        // The later bone cannot be above the earlier one.
        (a, b) = (a.min(b), skeleton.bones[a.max(b)].parent?);
    }
    Some(a)
}
