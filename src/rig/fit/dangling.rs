//! Keeps long hair, capes and the like from swelling the body that they hang from.

use super::part::Part;
use crate::character::anatomy::humanoid::Role;
use crate::character::anatomy::moments::Moments;
use crate::character::anatomy::names::Kind;
use crate::character::anatomy::skin::Sample;
use crate::character::anatomy::tree::Tree;

/// Dangling skin fades out between these distances from the centre of its body's firm skin, in that skin's radii.
const FADE: [f32; 2] = [1.5, 2.2];
/// A body whose firm skin is under this fraction of its area is only a peg for the rest, which is then its shape.
const MIN_FIRM: f32 = 0.05;

/// The skin, less what dangles far from its body. `owners` gives each bone's index into `parts`.
pub(super) fn trimmed(
    tree: &Tree,
    chosen: &[bool],
    parts: &[Part],
    owners: &[usize],
    skin: &[Sample],
) -> Vec<Sample> {
    let dangles = dangling_bones(tree, chosen, parts, owners);
    let (mut firm, mut whole) = (vec![Moments::EMPTY; parts.len()], vec![0.0; parts.len()]);
    for sample in skin {
        for (bone, area) in sample.owners() {
            whole[owners[bone]] += area;
            if !dangles[bone] {
                firm[owners[bone]] = firm[owners[bone]] + Moments::point(sample.position, area);
            }
        }
    }
    let balls: Vec<_> = std::iter::zip(firm, whole)
        .map(|(firm, whole)| (firm.area() > MIN_FIRM * whole).then(|| (firm.centre(), firm.radius())))
        .collect();
    let trim = |sample: &Sample| {
        let lost = |&(bone, weight): &(u32, f32)| {
            let (centre, radius) = balls[owners[bone as usize]].filter(|_| dangles[bone as usize])?;
            let radii = sample.position.distance(centre) / radius.max(f32::MIN_POSITIVE);
            Some(weight * ((radii - FADE[0]) / (FADE[1] - FADE[0])).clamp(0.0, 1.0))
        };
        let kept = 1.0 - sample.weights.iter().filter_map(lost).sum::<f32>();
        (kept > 1e-3).then_some(Sample { area: sample.area * kept, ..*sample })
    };
    skin.iter().filter_map(trim).collect()
}

/// Bones with no body on or below them that are named as dangling, or trail from a humanoid's head or trunk.
fn dangling_bones(tree: &Tree, chosen: &[bool], parts: &[Part], owners: &[usize]) -> Vec<bool> {
    let mut leads_to_body = vec![false; chosen.len()];
    parts.iter().flat_map(|part| tree.path_to_root(part.bone)).for_each(|bone| leads_to_body[bone] = true);
    let mut dangles = vec![false; chosen.len()];
    for bone in tree.subtree(tree.root).into_iter().filter(|&bone| !leads_to_body[bone]) {
        let Some(parent) = tree.nodes[bone].parent else { continue };
        // The first link may be a jaw, a belly or the skull itself.
        let trails =
            !leads_to_body[parent] && parts[owners[bone]].role.is_some_and(|role| role <= Role::Head);
        dangles[bone] = dangles[parent] || trails || tree.nodes[bone].hint.kind == Kind::Dangling;
    }
    dangles
}
