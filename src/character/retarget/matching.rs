//! Matches the bones of the source skeleton, which has the clips, to those of the target.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::bone_names::NormalizedName;
use super::roles::Roles;
use crate::character::Skeleton;
use crate::character::anatomy::Anatomy;

/// The cosine of the angle within which two bones lie the same way from their parents.
const SAME_WAY: f32 = 0.9999;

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
    /// `chosen` are the pairs that the user has asked for.
    pub(super) fn new(skeletons: [&Skeleton; 2], anatomies: [Option<&Anatomy>; 2], chosen: &[Pair]) -> Self {
        let [source, target] = skeletons;
        let mut roles = [0, 1].map(|side| Roles::of(skeletons[side], anatomies[side]));
        for pair in chosen {
            if let Some(role) = roles[1].of_bone(pair[1]).or(roles[0].of_bone(pair[0])) {
                roles[0].bones.retain(|_, bone| *bone != pair[0]);
                roles.iter_mut().zip(pair).for_each(|(own, &bone)| _ = own.bones.insert(role.clone(), bone));
            }
        }
        let trusts_names = !roles.iter().any(|own| own.are_by_shape);
        let [source_roles, target_roles] = roles.map(|own| own.bones);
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
        chosen.iter().for_each(|&pair| matching.link(pair));
        matching.link_equal(skeletons, true, |skeleton, bone| skeleton.bones[bone].humanoid.clone());
        matching.link_spine(skeletons);
        if !trusts_names {
            matching.roles.clone().into_values().for_each(|pair| matching.link(pair));
        }
        matching.link_equal(skeletons, trusts_names, |skeleton, bone| Some(full_name(skeleton, bone)));
        matching.link_equal(skeletons, trusts_names, |skeleton, bone| {
            Some(&skeleton.bones[bone].name)
                .filter(|name| !is_generated(name))
                .map(|name| NormalizedName::new(name))
        });
        matching.roles.clone().into_values().for_each(|pair| matching.link(pair));
        if !trusts_names {
            matching.link_alike_children(skeletons);
        }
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

    /// Unless the keys are trusted, two bones must also have parents that match, or none.
    fn link_equal<K: Eq + Hash>(
        &mut self,
        [source, target]: [&Skeleton; 2],
        is_trusted: bool,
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
                && (is_trusted || self.have_one_parent(source, target, [equal, bone]))
            {
                self.link([equal, bone]);
            }
        }
    }

    fn have_one_parent(&self, source: &Skeleton, target: &Skeleton, pair: Pair) -> bool {
        let are_roots = source.bones[pair[0]].parent.or(target.bones[pair[1]].parent).is_none();
        are_roots || self.parents(source, target, pair).is_some()
    }

    /// Matches the bones that are left, such as fingers, where two skeletons have them in the same places.
    fn link_alike_children(&mut self, [source, target]: [&Skeleton; 2]) {
        let mut free: Vec<Vec<usize>> = vec![Vec::new(); source.bones.len()];
        for (index, bone) in
            source.bones.iter().enumerate().filter(|&(index, _)| self.target_of[index].is_none())
        {
            bone.parent.into_iter().for_each(|parent| free[parent].push(index));
        }
        for (index, bone) in target.bones.iter().enumerate() {
            let Some(parent) = bone.parent.and_then(|parent| self.source_of[parent]) else { continue };
            let way = bone.rest.translation.normalize_or_zero();
            let agreement = |&own: &usize| source.bones[own].rest.translation.normalize_or_zero().dot(way);
            let best = free[parent].iter().copied().max_by(|a, b| agreement(a).total_cmp(&agreement(b)));
            best.filter(|own| agreement(own) > SAME_WAY).into_iter().for_each(|own| self.link([own, index]));
        }
    }

    /// Matches spine bones by order, since conventions give the same names to different ones.
    fn link_spine(&mut self, skeletons: [&Skeleton; 2]) {
        let Some((hips, top)) = self.role("hips").zip(self.role("neck").or(self.role("head"))) else {
            return;
        };
        let [Some(source), Some(target)] = [0, 1].map(|side| {
            let above: Vec<usize> = skeletons[side].path_to_root(top[side]).skip(1).collect();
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
