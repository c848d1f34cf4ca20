//! Finds, by their shape, the objects in a skin that are no part of the body: held weapons, and things that lie loose.

use std::collections::BTreeMap;

use glam::Vec3;

use super::humanoid::{Humanoid, Role};
use super::limb::angle;
use super::moments::Moments;
use super::skin::Sample;
use super::tree::Tree;
use crate::character::Skeleton;

/// A bone with this share of an island's weight moves it as one piece.
const RIGID: f32 = 0.95;
/// An island whose thickness is under this fraction of its length is a rod or a plate.
const SLENDER: f32 = 0.3;
/// A weapon is this many times as long as the bone that leads to it, or the second many if it lies along that bone.
const WEAPON_LENGTHS: [f32; 2] = [1.3, 2.5];
/// An island lies along a bone if it is within this many radians of it.
const ALONG: f32 = 0.8;
/// An object that is this fraction of the character's size from all other skin touches none.
const APART: f32 = 0.08;
/// Each is looked for among all the skin.
const MAX_LOOSE: usize = 16;

/// Connected skin that one bone moves.
struct Island {
    number: u32,
    bone: usize,
    moments: Moments,
}

/// Takes them out of a skin, and returns their islands. `analyse` reads a skin's anatomy.
pub(super) fn drop_objects(
    skeleton: &Skeleton,
    origins: &[Vec3],
    skin: &mut Vec<Sample>,
    analyse: impl Fn(&[Sample]) -> Option<(Tree, Option<Humanoid>)>,
) -> Vec<u32> {
    let mut areas: Vec<f32> = vec![0.0; origins.len()];
    skin.iter().flat_map(Sample::owners).for_each(|(bone, area)| areas[bone] += area);
    let (mut has_skin_above, mut has_skin_below) = (vec![false; areas.len()], vec![false; areas.len()]);
    let links = || skeleton.bones.iter().enumerate().filter_map(|(bone, own)| Some((bone, own.parent?)));
    links().for_each(|(bone, parent)| has_skin_above[bone] = has_skin_above[parent] || areas[parent] > 0.0);
    links()
        .rev()
        .for_each(|(bone, parent)| has_skin_below[parent] |= has_skin_below[bone] || areas[bone] > 0.0);

    let islands = rigid_islands(skin);
    let is_orphan = |bone: usize| areas[bone] > 0.0 && !has_skin_above[bone] && !has_skin_below[bone];
    let orphans: Vec<usize> = (0..areas.len()).filter(|&bone| is_orphan(bone)).take(MAX_LOOSE + 1).collect();
    // Hands and feet that hang from the root, for inverse kinematics, come in pairs.
    let is_paired = |bone: usize| {
        orphans.iter().any(|&other| other != bone && (areas[other] / areas[bone] - 1.0).abs() < 0.05)
    };
    let total: f32 = areas.iter().sum();
    let may_be_loose = |island: &&Island| {
        let bone = island.bone;
        orphans.len() <= MAX_LOOSE && is_orphan(bone) && !is_paired(bone) && areas[bone] < 0.4 * total
    };
    let may_be_held = |island: &&Island| {
        let is_spare = !has_skin_below[island.bone] || areas[island.bone] > 1.05 * island.moments.area();
        is_spare && is_like_a_weapon(skeleton, origins, island)
    };
    let loose: Vec<&Island> = islands.iter().filter(may_be_loose).collect();
    let held: Vec<&Island> = islands.iter().filter(may_be_held).collect();
    if loose.is_empty() && held.is_empty() {
        return Vec::new();
    }

    let without = |numbers: &[u32]| -> Vec<Sample> {
        skin.iter().filter(|sample| numbers.binary_search(&sample.island).is_err()).copied().collect()
    };
    let body = without(&sorted_numbers(loose.iter().chain(&held).copied()));
    let Some((tree, humanoid)) = analyse(&body) else { return Vec::new() };
    let is_whole = humanoid.as_ref().is_some_and(|humanoid| {
        humanoid.parts.iter().any(|part| part.1 == Role::Head)
            && humanoid.legs.iter().all(|leg| leg.end.is_some())
    });
    let is_apart = |island: &Island| {
        let (centre, reach) = (island.moments.centre(), 2.0 * island.moments.radius() + APART * tree.size);
        body.iter().all(|sample| sample.position.distance(centre) > reach)
    };
    let is_in_hand = |island: &Island| {
        humanoid.iter().flat_map(|humanoid| humanoid.arms).any(|arm| tree.is_ancestor(arm.lower, island.bone))
    };
    let loose = loose.into_iter().take(MAX_LOOSE).filter(|island| is_whole || is_apart(island));
    let objects = sorted_numbers(loose.chain(held.into_iter().filter(|island| is_in_hand(island))));
    *skin = without(&objects);
    objects
}

fn sorted_numbers<'a>(islands: impl Iterator<Item = &'a Island>) -> Vec<u32> {
    let mut numbers: Vec<u32> = islands.map(|island| island.number).collect();
    numbers.sort_unstable();
    numbers
}

fn rigid_islands(skin: &[Sample]) -> Vec<Island> {
    let mut islands: BTreeMap<u32, (Island, bool)> = BTreeMap::new();
    for sample in skin {
        let (bone, weight) = (sample.weights[0].0 as usize, sample.weights[0].1);
        let new = (Island { number: sample.island, bone, moments: Moments::EMPTY }, true);
        let (island, is_rigid) = islands.entry(sample.island).or_insert(new);
        island.moments = island.moments + Moments::point(sample.position, sample.area);
        *is_rigid &= bone == island.bone && weight >= RIGID;
    }
    islands.into_values().filter_map(|(island, is_rigid)| is_rigid.then_some(island)).collect()
}

/// Slender, and too long to be the hand or the forearm at the end of the bones that lead to it.
fn is_like_a_weapon(skeleton: &Skeleton, origins: &[Vec3], island: &Island) -> bool {
    let upward: Vec<Vec3> = skeleton.path_to_root(island.bone).take(3).map(|bone| origins[bone]).collect();
    let steps = upward.windows(2).map(|pair| pair[0] - pair[1]);
    let Some(leading) = steps.max_by(|a, b| a.length().total_cmp(&b.length())) else { return false };
    let [deviation, width, thickness] = island.moments.deviations();
    let axis = island.moments.long_axis();
    let lies_along = angle(axis, leading).min(angle(-axis, leading)) < ALONG && width < 0.6 * deviation;
    // A uniform rod is √12 deviations long.
    let length = 12_f32.sqrt() * deviation;
    thickness < SLENDER * deviation && length > WEAPON_LENGTHS[usize::from(lies_along)] * leading.length()
}
