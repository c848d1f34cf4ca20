//! Fits a capsule to each part's skin.

use glam::Vec3;

use super::average_person::average_capsule;
use super::capsule::Capsule;
use super::part::Part;
use crate::character::anatomy::humanoid::{Humanoid, Role};
use crate::character::anatomy::moments::{Moments, quantiles};
use crate::character::anatomy::tree::Tree;
use crate::geometry::Pose;

/// The fraction of the skin at each end of a direction that is ignored, as horns, ears and stray weights.
const TRIM: f32 = 0.015;
/// The fraction of the skin around the axis that lies within the radius. It gives a square its own area.
const WITHIN_RADIUS: f32 = 0.58;
/// Skin this many times longer than wide gives a better axis than its bone does.
const ELONGATED: f32 = 1.4;
/// How far a cap reaches past a blunt end, as a fraction of the radius, to make up for the corners that it cuts.
const BLUNT_REACH: f32 = 0.3;
/// The cross-sections measured along a limb's segment.
const SECTIONS: usize = 5;
/// How far up a limb its hand's or foot's skin may reach, as a fraction of the limb's radius.
const CUFF_FROM: f32 = 0.3;
/// The least radius, as a fraction of the character's size. Thinner capsules slip through each other.
const THINNEST: f32 = 0.008;

/// One capsule for each part. `has_skin` is false when the parts' skin only stands in for a missing mesh.
pub(super) fn fit(
    tree: &Tree,
    humanoid: Option<&Humanoid>,
    parts: &mut [Part],
    has_skin: bool,
) -> Vec<Capsule> {
    let average = |part: &Part| average_capsule(tree, humanoid.filter(|_| !has_skin)?, part);
    let early: Vec<Option<Capsule>> =
        parts.iter().map(|part| average(part).or_else(|| fit_limb_segment(part))).collect();
    for (index, capsule) in early.iter().enumerate() {
        let Some(capsule) = capsule else { continue };
        reassign_trunk_skin(parts, index, capsule);
        reassign_cuff_skin(parts, index, capsule);
    }
    if let Some(humanoid) = humanoid {
        slice_trunk(parts, humanoid.up);
    }
    let finish = |(part, early): (&Part, Option<Capsule>)| {
        let mut capsule = match early {
            Some(capsule) => capsule,
            None if part.skin.is_empty() => {
                Capsule::along_bone(part.origin, part.span, 0.15 * part.span.length())
            }
            None => fit_blob(part, axes(tree, humanoid, part)),
        };
        capsule.radius = capsule.radius.max(THINNEST * tree.size);
        // A character stood on the ground must not start inside it.
        if has_skin && !part.skin.is_empty() {
            capsule.ends.iter_mut().for_each(|end| end.y = end.y.max(tree.floor + capsule.radius));
        }
        capsule
    };
    parts.iter().zip(early).map(finish).collect()
}

/// Fits a limb from one joint to the next by its median cross-section, so that trunk skin weighted to it does not swell it.
fn fit_limb_segment(part: &Part) -> Option<Capsule> {
    if !part.in_limb || part.is_tip {
        return None;
    }
    let along = |point: Vec3| (point - part.origin).dot(part.span) / part.span.length_squared();
    let section = |index: usize| {
        let middle = (index as f32 + 0.5) / SECTIONS as f32;
        let skin = part.skin.iter().filter_map(|&(point, area)| {
            let nearness = 1.0 - (along(point) - middle).abs() * 1.5 * SECTIONS as f32;
            (nearness > 0.0).then(|| (point - part.origin - part.span * along(point), area * nearness))
        });
        let moments = Moments::of(skin.clone());
        let centre = moments.centre();
        let [radius] = quantiles(skin.map(|(point, area)| (point.distance(centre), area)), [WITHIN_RADIUS]);
        (moments.area() > 0.0).then_some((centre, radius))
    };
    let mut sections: Vec<(Vec3, f32)> = (0..SECTIONS).filter_map(section).collect();
    if sections.len() <= SECTIONS / 2 {
        return None;
    }
    // Where another bone has most of the weight, a section is only a strip along one side.
    let is_ring = |&(centre, radius): &(Vec3, f32)| centre.length() < radius;
    if sections.iter().any(is_ring) {
        sections.retain(is_ring);
    }
    sections.sort_by(|a, b| a.1.total_cmp(&b.1));
    let radius = sections[sections.len() / 2].1;
    let typical = |other: f32| (other.min(radius) / other.max(radius).max(f32::MIN_POSITIVE)).powi(4);
    let offset = Moments::of(sections.iter().map(|&(centre, radius)| (centre, typical(radius)))).centre();
    Some(Capsule::along_bone(part.origin + offset, part.span, radius))
}

/// Gives the trunk the skin that is weighted to the top of a limb but lies well outside it.
fn reassign_trunk_skin(parts: &mut [Part], limb: usize, capsule: &Capsule) {
    let Some(trunk) = parts[limb].parent.filter(|&parent| parts[limb].in_limb && !parts[parent].in_limb)
    else {
        return;
    };
    let (origin, span) = (parts[limb].origin, parts[limb].span);
    let outlying = |&(point, area): &(Vec3, f32)| {
        let outside = (2.0 * capsule.distance(point) / capsule.radius - 0.5).min(1.0);
        let high = (5.0 - 10.0 * (point - origin).dot(span) / span.length_squared()).min(1.0);
        (outside > 0.0 && high > 0.0).then_some((point, area * outside * high))
    };
    let returned: Vec<_> = parts[limb].skin.iter().filter_map(outlying).collect();
    parts[trunk].skin.extend(returned);
}

/// Moves skin near the wrist or ankle from the hand or foot to the limb, since one capsule cannot fit the bend.
fn reassign_cuff_skin(parts: &mut [Part], limb: usize, capsule: &Capsule) {
    let (joint, up) = (parts[limb].origin + parts[limb].span, -parts[limb].span.normalize_or_zero());
    let cuff = |point: Vec3| {
        let height = (point - joint).dot(up) / capsule.radius;
        let near = 2.0 - 2.0 * capsule.distance(point) / capsule.radius;
        (height - CUFF_FROM).clamp(0.0, 1.0) * near.clamp(0.0, 1.0)
    };
    for tip in limb + 1..parts.len() {
        if parts[tip].parent != Some(limb) || !parts[tip].is_tip {
            continue;
        }
        let share = |of: &dyn Fn(Vec3) -> f32| -> Vec<(Vec3, f32)> {
            let skin = parts[tip].skin.iter().map(|&(point, area)| (point, area * of(point)));
            skin.filter(|piece| piece.1 > 0.0).collect()
        };
        let (kept, taken) = (share(&|point| 1.0 - cuff(point)), share(&cuff));
        parts[tip].skin = kept;
        parts[limb].skin.extend(taken);
    }
}

/// Cuts a humanoid's trunk at the height of its joints, as spine weights are often too smooth or too patchy to go by.
fn slice_trunk(parts: &mut [Part], up: Vec3) {
    let trunk: Vec<usize> =
        (0..parts.len()).filter(|&at| parts[at].role.is_some_and(|role| role <= Role::Chest)).collect();
    let skin: Vec<(Vec3, f32)> = trunk.iter().flat_map(|&at| parts[at].skin.iter().copied()).collect();
    let whole = Moments::of(skin.iter().copied());
    for (rank, &at) in trunk.iter().enumerate() {
        let low = if rank == 0 { f32::MIN } else { parts[at].origin.dot(up) };
        let high = trunk.get(rank + 1).map_or(f32::MAX, |&next| parts[next].origin.dot(up));
        let within = |&(point, area): &(Vec3, f32)| {
            let depth = (point.dot(up) - low).min(high - point.dot(up)) / (0.2 * whole.radius()) + 0.5;
            (depth > 0.0).then_some((point, area * depth.min(1.0)))
        };
        let slice: Vec<_> = skin.iter().filter_map(within).collect();
        if slice.iter().map(|piece| piece.1).sum::<f32>() > 0.05 * whole.area() {
            parts[at].skin = slice;
        }
    }
}

/// The directions that the capsule may lie along. The first runs along the part.
pub(super) fn axes(tree: &Tree, humanoid: Option<&Humanoid>, part: &Part) -> [Vec3; 3] {
    let moments = Moments::of(part.skin.iter().copied());
    let [length, width, _] = moments.deviations();
    let bone = part.span.normalize_or(Vec3::Y);
    let long = (length > ELONGATED * width).then(|| moments.long_axis());
    let along = long.filter(|_| part.is_tip).unwrap_or(bone);
    let (x, y) = match (humanoid, part.role) {
        (Some(body), Some(Role::Head)) if long.is_none() => (body.up, body.left),
        (Some(body), Some(role)) if role <= Role::Chest => (body.up, body.left),
        (Some(body), Some(Role::Foot)) if along.dot(body.up).abs() < 0.8 => {
            (along.reject_from_normalized(body.up), body.up)
        }
        _ if along.y.abs() < 0.8 => (along, Vec3::Y),
        (Some(body), _) => (along, body.forward),
        (None, _) => (along, tree.nodes[tree.root].subtree_moments.long_axis()),
    };
    let rotation = Pose::from_axes(Vec3::ZERO, x, y).rotation;
    Vec3::AXES.map(|axis| rotation * axis)
}

/// Fits a head, a hand, a foot or a piece of trunk, along whichever of the axes it is longest.
fn fit_blob(part: &Part, axes: [Vec3; 3]) -> Capsule {
    let skin = part.skin.iter().map(|&(point, area)| (point - part.origin, area));
    let bounds = axes
        .map(|axis| quantiles(skin.clone().map(|(point, area)| (point.dot(axis), area)), [TRIM, 1.0 - TRIM]));
    let half = bounds.map(|[low, high]| 0.5 * (high - low));
    let centre: Vec3 = (0..3).map(|at| axes[at] * (bounds[at][0] + half[at])).sum();
    let wider = if half[2] > 1.02 * half[1] { 2 } else { 1 };
    let longest = if half[wider] > 1.1 * half[0] { wider } else { 0 };
    let axis = axes[longest];
    // Each point's place along the axis from -1 to 1, its distance from the axis, and its area.
    let profile = skin.map(|(point, area)| {
        let along = (point - centre).dot(axis);
        (along / half[longest].max(f32::MIN_POSITIVE), (point - centre).distance(axis * along), area)
    });

    let is_slice = longest != 0 && (!part.is_tip || part.role.is_some_and(|role| role <= Role::Chest));
    let radius = if is_slice {
        // A slice of a trunk keeps the trunk's depth however thin it is, as its neighbours hide the bulge.
        let depth = half[3 - longest];
        depth.max(0.5 * (depth + half[0]))
    } else {
        // The middle counts most, since the ends close in.
        let middling =
            profile.clone().map(|(along, out, area)| (out, area * (1.0 - along * along).max(0.0).powi(2)));
        quantiles(middling, [WITHIN_RADIUS])[0]
    };
    let end = |way: f32| {
        let at_end = profile
            .clone()
            .map(|(along, out, area)| (out, area * (10.0 * (way * along - 0.8)).clamp(0.0, 1.0)));
        let (moment, area) =
            at_end.fold((0.0, f32::MIN_POSITIVE), |sum, (out, area)| (sum.0 + out * area, sum.1 + area));
        // The end of a sphere averages 0.45 of the radius from the axis, and a flat one over 0.7.
        let blunt =
            if is_slice { 0.0 } else { (moment / area - 0.45 * radius).clamp(0.0, BLUNT_REACH * radius) };
        part.origin + centre + axis * way * (half[longest] - radius + blunt).max(0.0)
    };
    Capsule { ends: [end(-1.0), end(1.0)], radius }
}
