//! Chooses the bones that get a body, by merging the smallest into its neighbour until all are large enough.

use std::collections::BTreeSet;

use super::groups::Groups;
use crate::character::anatomy::humanoid::{Humanoid, Role};
use crate::character::anatomy::moments::min_by_cost;
use crate::character::anatomy::names::Kind;
use crate::character::anatomy::tree::Tree;
use crate::rig::MAX_PARTS;

/// The bulk that a body needs at a volume threshold of 1, as a fraction of the character's.
const MAJOR_BULK: f32 = 0.16;
/// A leg's joints matter more than its bulk says, and those of a minor branch such as an ear or a toe less.
const LEG_IMPORTANCE: f32 = 1.5;
const MINOR_IMPORTANCE: f32 = 0.5;
/// From this threshold up, a humanoid's neck, collarbones, toes and spare spine bones are merged whatever their size.
const HUMANOID_PLAN_FROM: f32 = 0.25;
/// The most bodies of a humanoid on that plan, with its tail and wings.
const MAX_HUMANOID_BODIES: usize = 22;

#[derive(Clone, Copy, PartialEq)]
enum Decision {
    Body,
    IfLarge,
    Merged,
}

/// Whether each bone gets a body. `overrides` always win.
pub(super) fn choose(
    tree: &Tree,
    humanoid: Option<&Humanoid>,
    threshold: f32,
    overrides: &[Option<bool>],
) -> Vec<bool> {
    let appendages = humanoid.map_or(Vec::new(), |humanoid| appendages(tree, humanoid));
    let decision = |bone: usize| match overrides[bone] {
        Some(true) => Decision::Body,
        Some(false) => Decision::Merged,
        None => decide(tree, humanoid, threshold, &appendages, bone),
    };
    let decisions: Vec<Decision> = (0..overrides.len()).map(decision).collect();
    let mut chosen: Vec<bool> = decisions.iter().map(|&decision| decision != Decision::Merged).collect();
    let on_plan = humanoid.is_some() && threshold >= HUMANOID_PLAN_FROM;
    let asked_for = overrides.iter().filter(|&&forced| forced == Some(true)).count();
    let most = if on_plan { (MAX_HUMANOID_BODIES + asked_for).min(MAX_PARTS) } else { MAX_PARTS };
    let importance = importances(tree);
    // A snake is long for its volume, and by length alone would get too few joints. For a person this is the height.
    let volume: f32 = tree.nodes.iter().map(|node| node.skin_moments.volume()).sum();
    let least = threshold * MAJOR_BULK * (tree.size * 4.0 * volume.cbrt()).sqrt();
    let is_optional = |bone: usize| decisions[bone] == Decision::IfLarge;
    let mut groups = Groups::new(tree, &chosen);
    // Sizes are not negative, so they sort as their bits do.
    let entry = |groups: &Groups, bone: usize| {
        let can_go = is_optional(bone) || groups.only_child(bone).is_some_and(is_optional);
        can_go.then(|| ((importance[bone] * groups.bulk(bone)).to_bits(), bone))
    };
    let bodies = (0..chosen.len()).filter(|&bone| chosen[bone]);
    let mut count = bodies.clone().count();
    let mut queue: BTreeSet<(u32, usize)> = bodies.filter_map(|bone| entry(&groups, bone)).collect();
    while let Some(&(size, smallest)) = queue.first() {
        if f32::from_bits(size) >= least && count <= most {
            break;
        }
        let child = groups.only_child(smallest).filter(|&child| is_optional(child));
        let absorbed = child.filter(|&child| !is_optional(smallest) || groups.would_absorb(smallest, child));
        let merged = absorbed.unwrap_or(smallest);
        let grown = groups.parent(merged).filter(|&parent| chosen[parent]);
        for stale in grown.into_iter().chain([merged]).filter_map(|bone| entry(&groups, bone)) {
            queue.remove(&stale);
        }
        groups.merge(merged);
        (chosen[merged], count) = (false, count - 1);
        queue.extend(grown.and_then(|bone| entry(&groups, bone)));
    }
    match_twins(tree, &mut chosen, most.saturating_sub(count), is_optional);
    chosen
}

/// Gives up to `spare` bones a body because their twins have one. Two limbs on either side of the threshold would
/// otherwise get different joints.
fn match_twins(tree: &Tree, chosen: &mut [bool], mut spare: usize, is_optional: impl Fn(usize) -> bool) {
    let mut leads_to_body = vec![false; chosen.len()];
    let mark = |marks: &mut [bool], body: usize| {
        tree.path_to_root(body).any(|bone| std::mem::replace(&mut marks[bone], true));
    };
    (0..chosen.len()).filter(|&bone| chosen[bone]).for_each(|bone| mark(&mut leads_to_body, bone));
    for siblings in tree.nodes.iter().map(|node| &node.children) {
        let with_bodies =
            |marks: &[bool]| siblings.iter().copied().filter(|&bone| marks[bone]).collect::<Vec<_>>();
        let mut models = with_bodies(&leads_to_body);
        for &start in siblings {
            let (before, Some(twin)) = (spare, twin_among(tree, start, &models, siblings)) else { continue };
            for (bone, twin) in tree.subtree(start).into_iter().zip(tree.subtree(twin)) {
                if spare > 0
                    && chosen[twin]
                    && !chosen[bone]
                    && is_optional(bone)
                    && tree.are_alike(bone, twin)
                {
                    (chosen[bone], spare) = (true, spare - 1);
                    mark(&mut leads_to_body, bone);
                }
            }
            if spare < before {
                models = with_bodies(&leads_to_body);
            }
        }
    }
}

/// The sibling that is built most like a branch, if that is one of `models`.
fn twin_among(tree: &Tree, start: usize, models: &[usize], siblings: &[usize]) -> Option<usize> {
    let (nodes, own) = (&tree.nodes, &tree.nodes[start]);
    let is_twin = |&other: &usize| {
        other != start && nodes[other].dfs_range.len() == own.dfs_range.len() && tree.are_twins(start, other)
    };
    let unlikeness = |other: usize| (nodes[other].reach - own.reach).abs();
    let best = min_by_cost(models.iter().copied().filter(is_twin), unlikeness)?;
    let is_better = |other: &usize| (unlikeness(*other), *other) < (unlikeness(best), best) && is_twin(other);
    (!siblings.iter().any(is_better)).then_some(best)
}

/// Whether each bone is in a tail, a wing or the like: a long branch of a humanoid's trunk that leads to no part.
fn appendages(tree: &Tree, humanoid: &Humanoid) -> Vec<bool> {
    let hosts =
        tree.inherit(|bone, above: Option<Role>| humanoid.role_of(bone).map(|found| found.0).or(above));
    let sticks_out = tree.inherit(|bone, above: bool| {
        let leads_to_part = humanoid.parts.iter().any(|part| tree.is_ancestor(bone, part.0));
        !leads_to_part && (above || tree.nodes[bone].reach > 0.2 * tree.size)
    });
    let is_on_trunk = |host: Option<Role>| host.is_some_and(|role| role <= Role::Chest);
    hosts.into_iter().zip(sticks_out).map(|(host, sticks_out)| sticks_out && is_on_trunk(host)).collect()
}

fn decide(
    tree: &Tree,
    humanoid: Option<&Humanoid>,
    threshold: f32,
    appendages: &[bool],
    bone: usize,
) -> Decision {
    let node = &tree.nodes[bone];
    if let Some((role, _)) = humanoid.and_then(|humanoid| humanoid.role_of(bone)) {
        let kept_up_to = match role {
            Role::Hand => 0.7,
            Role::Abdomen => 0.8,
            Role::Foot => 0.9,
            _ => 1.0,
        };
        return if threshold <= kept_up_to { Decision::Body } else { Decision::Merged };
    }
    if bone == tree.root {
        return Decision::Body;
    }
    if threshold == 0.0 && node.weighted {
        return Decision::IfLarge;
    }
    let is_helper = matches!(node.hint.kind, Kind::Twist | Kind::Dangling)
        || (node.hint.kind == Kind::Detail && node.reach < 0.15 * tree.size);
    if !node.has_skin() || is_helper {
        return Decision::Merged;
    }
    match humanoid {
        Some(_) if threshold >= HUMANOID_PLAN_FROM && !appendages[bone] => Decision::Merged,
        // A foot that hangs from the root would stay behind when its leg moved, unless it had a body.
        None if is_loose_foot(tree, bone) => Decision::Body,
        _ => Decision::IfLarge,
    }
}

fn importances(tree: &Tree) -> Vec<f32> {
    let area = |bone: usize| tree.nodes[bone].subtree_moments.area();
    let largest_child: Vec<f32> =
        tree.nodes.iter().map(|node| node.children.iter().copied().map(area).fold(0.0, f32::max)).collect();
    let starts_minor_branch = |bone: usize| {
        tree.nodes[bone].reach < 0.12 * tree.size
            && area(bone) < 0.03 * area(tree.root)
            && tree.nodes[bone].parent.is_some_and(|parent| largest_child[parent] > 2.0 * area(bone))
    };
    let kinds = tree.inherit(|bone, (minor, leg): (bool, bool)| {
        (minor || starts_minor_branch(bone), leg || tree.starts_leg(bone))
    });
    let importance = |kind: (bool, bool)| match kind {
        (true, _) => MINOR_IMPORTANCE,
        (_, true) => LEG_IMPORTANCE,
        _ => 1.0,
    };
    kinds.into_iter().map(importance).collect()
}

fn is_loose_foot(tree: &Tree, bone: usize) -> bool {
    let node = &tree.nodes[bone];
    node.reparented
        && tree.is_near_ground(node.lowest)
        && node.reach < 0.15 * tree.size
        && node.parent.is_some_and(|leg| tree.nodes[leg].children.len() == 1)
}
