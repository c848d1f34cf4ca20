//! Plans the bodies: their order, their place in the anatomy, and their part of the skin.

use glam::Vec3;

use super::dangling;
use super::part::Part;
use crate::character::anatomy::humanoid::{Humanoid, Role};
use crate::character::anatomy::moments::{Moments, min_by_cost};
use crate::character::anatomy::skin::Sample;
use crate::character::anatomy::tree::Tree;

/// The parts for the chosen bones, depth first.
pub(super) fn plan_parts(
    tree: &Tree,
    humanoid: Option<&Humanoid>,
    chosen: &[bool],
    skin: &[Sample],
    weight_threshold: f32,
) -> Vec<Part> {
    let role_of = |bone: usize| humanoid.and_then(|humanoid| humanoid.role_of(bone));
    let carriers = tree.inherit(|bone, above: Option<usize>| if chosen[bone] { Some(bone) } else { above });
    let carrier = |bone: usize| carriers[bone];
    let above = |bone: usize| tree.nodes[bone].parent.and_then(carrier);
    let is_in_limb = |bone: usize| match tree.path_to_root(bone).find_map(role_of) {
        Some((role, _)) if role_of(bone).is_some() || role > Role::Head => role > Role::Head,
        _ => tree.path_to_root(bone).any(|above| tree.starts_limb(above)),
    };
    let bones: Vec<usize> = (0..chosen.len()).filter(|&bone| chosen[bone]).collect();
    // There are several tops only if the user left out the root.
    let tops = bones.iter().copied().filter(|&bone| above(bone).is_none());
    let Some(root) = min_by_cost(tops, |bone| -tree.nodes[bone].subtree_moments.area()) else {
        return Vec::new();
    };

    let mut parts: Vec<Part> = Vec::new();
    let mut stack = vec![(root, None)];
    while let Some((bone, parent)) = stack.pop() {
        let mut children: Vec<usize> = bones
            .iter()
            .copied()
            .filter(|&child| child != root && above(child).unwrap_or(root) == bone)
            .collect();
        children.sort_by_key(|&child| {
            role_of(child).map_or((true, Role::Pelvis, 0), |(role, side)| (false, role, -side))
        });
        stack.extend(children.iter().rev().map(|&child| (child, Some(parts.len()))));
        let origin = tree.nodes[bone].origin;
        let in_limb = is_in_limb(bone);
        let onward = children.into_iter().filter(|&child| is_in_limb(child) == in_limb);
        let next = min_by_cost(onward, |child| -tree.nodes[child].subtree_moments.area());
        parts.push(Part {
            bone,
            parent,
            role: role_of(bone).map(|found| found.0),
            side: role_of(bone).map_or(0, |found| found.1),
            origin,
            span: next.map_or(Vec3::ZERO, |next| tree.nodes[next].origin - origin),
            is_tip: next.is_none(),
            in_limb,
            skin: Vec::new(),
        });
    }

    let index_of = |bone: usize| parts.iter().position(|part| part.bone == bone);
    let mut owners: Vec<usize> =
        (0..chosen.len()).map(|bone| carrier(bone).and_then(index_of).unwrap_or(0)).collect();
    // A neck would make the chest's capsule too tall, and it closes the gap below the head's.
    if let Some((humanoid, head)) = humanoid.zip(parts.iter().position(|part| part.role == Some(Role::Head)))
    {
        humanoid.neck.iter().filter(|&&bone| !chosen[bone]).for_each(|&bone| owners[bone] = head);
    }
    let skin = dangling::trimmed(tree, chosen, &parts, &owners, skin);
    share_skin(&mut parts, &owners, &skin, weight_threshold);
    for part in parts.iter_mut().filter(|part| part.span.length() < 1e-3 * tree.size && !part.skin.is_empty())
    {
        part.span = 2.0 * (Moments::of(part.skin.iter().copied()).centre() - part.origin);
    }
    parts
}

fn share_skin(parts: &mut [Part], owners: &[usize], skin: &[Sample], threshold: f32) {
    let shares = |sample: &Sample| shares(sample, owners).into_iter().filter(|share| share.1 > 0.0);
    // A part whose weights never reach the threshold still gets the skin that is most its own.
    let mut heaviest = vec![0.0f32; parts.len()];
    skin.iter().flat_map(shares).for_each(|(part, weight)| heaviest[part] = heaviest[part].max(weight));
    for sample in skin {
        for (part, weight) in shares(sample) {
            // Fade in, so that a weight equal to the threshold does not depend on rounding.
            let presence = ((weight - threshold.min(0.9 * heaviest[part])) * 20.0 + 0.5).min(1.0);
            if presence > 0.0 {
                parts[part].skin.push((sample.position, sample.area * presence));
            }
        }
    }
}

/// Each part that moves a sample, with the summed weight of its bones. The two largest are normalized to add up to 1,
/// or else skin that is blended over many parts would belong to none.
fn shares(sample: &Sample, owners: &[usize]) -> [(usize, f32); 4] {
    let mut shares = sample.weights.map(|(bone, weight)| (owners[bone as usize], weight));
    for rank in 1..shares.len() {
        if let Some(first) = shares[..rank].iter().position(|other| other.0 == shares[rank].0) {
            shares[first].1 += std::mem::take(&mut shares[rank].1);
        }
    }
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let leading = shares[0].1 + shares[1].1;
    shares.map(|(part, weight)| (part, weight / leading))
}
