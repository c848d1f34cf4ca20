//! Finds the three joints of a humanoid's arm or leg, by name or by proportion.

use glam::Vec3;

use super::moments::min_by_cost;
use super::names::Kind;
use super::tree::Tree;

/// The most bones of a chain that are tried as joints.
const LONGEST_CHAIN: usize = 12;

/// What arms or legs are called, and their usual proportions.
pub(crate) struct Pattern {
    upper: &'static [Kind],
    lower: &'static [Kind],
    end: Kind,
    /// Where the middle and the end joint lie, as fractions of the length from the first joint to the tip.
    joints: [f32; 2],
    /// The fraction of that length that a collarbone or hip bone may add before the first joint.
    girdle: f32,
}

pub(crate) const ARM: Pattern = Pattern {
    upper: &[Kind::UpperArm],
    lower: &[Kind::Forearm],
    end: Kind::Hand,
    joints: [0.38, 0.73],
    girdle: 0.3,
};
pub(crate) const LEG: Pattern = Pattern {
    upper: &[Kind::Thigh, Kind::Leg],
    lower: &[Kind::Shin, Kind::Leg],
    end: Kind::Foot,
    joints: [0.4, 0.8],
    girdle: 0.05,
};

/// The bones that start at a limb's joints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limb {
    pub upper: usize,
    pub lower: usize,
    /// The hand or foot. Some characters have fingers straight on the forearm.
    pub end: Option<usize>,
}

impl Limb {
    pub fn by_name(tree: &Tree, pattern: &Pattern, side: i8) -> Option<Self> {
        let find = |from: usize, kinds: &[Kind]| {
            let mut hints = tree.subtree(from).into_iter().skip(1).map(|bone| (bone, tree.nodes[bone].hint));
            hints.find(|(_, hint)| hint.side == side && kinds.contains(&hint.kind)).map(|found| found.0)
        };
        let upper = find(tree.root, pattern.upper)?;
        // A plain "leg" is a shin only below a thigh, and only if nothing has a better claim.
        let lower = find(upper, &pattern.lower[..1])
            .or_else(|| find(upper, pattern.lower).filter(|_| tree.nodes[upper].hint.kind != Kind::Leg))?;
        let unnamed_end = match tree.nodes[lower].children[..] {
            [only] if tree.nodes[only].hint.kind == Kind::Unknown => Some(only),
            _ => None,
        };
        Some(Self { upper, lower, end: find(lower, &[pattern.end]).or(unnamed_end) })
    }

    /// The best joints along the branch at `start`. `twin` starts the other limb of the pair.
    pub fn by_shape(tree: &Tree, pattern: &Pattern, start: usize, twin: usize) -> Option<Self> {
        let chain = chain_from(tree, start);
        let count = chain.len();
        let points: Vec<Vec3> = chain.iter().map(|&bone| tree.nodes[bone].origin).collect();
        let path = |from: usize, to: usize| {
            points[from..=to].windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>()
        };
        let across = (tree.nodes[start].subtree_moments.centre() - tree.nodes[twin].subtree_moments.centre())
            .normalize_or_zero();
        let middle = points[0].midpoint(tree.nodes[twin].origin);
        // A joint inside a segment is a twist bone, and those lie straight and evenly spaced.
        let passed = |from: usize, to: usize| -> f32 {
            let bend = |at: usize| angle(points[at] - points[at - 1], points[at + 1] - points[at]);
            let off_step = |at: usize| {
                path(from, at) / path(from, to).max(f32::MIN_POSITIVE)
                    - (at - from) as f32 / (to - from) as f32
            };
            (from + 1..to).map(|at| 0.005 + 0.2 * bend(at).powi(2) + off_step(at).powi(2)).sum()
        };
        let cost = |(upper, lower, end): (usize, usize, Option<usize>)| {
            let length = path(upper, count - 1) + tree.nodes[chain[count - 1]].reach;
            let misplaced = |joint: usize, share: f32| (path(upper, joint) / length - share).powi(2);
            let on_midline = (points[upper] - middle).dot(across).abs() < 0.04 * length;
            // Hands and feet come in all sizes, but the two segments are always of about one length.
            let end_cost = |end: usize| {
                let uneven =
                    (path(upper, lower).max(1e-3 * length) / path(lower, end).max(1e-3 * length)).ln();
                0.5 * misplaced(end, pattern.joints[1]) + 0.12 * uneven * uneven + passed(lower, end)
            };
            misplaced(lower, pattern.joints[0])
                + passed(upper, lower)
                + end.map_or(0.08, end_cost)
                + (path(0, upper) / length - pattern.girdle).max(0.0).powi(2)
                + if on_midline { 0.05 } else { 0.0 }
        };
        let choices = (0..count)
            .flat_map(|upper| (upper + 1..count).map(move |lower| (upper, lower)))
            .flat_map(|(upper, lower)| {
                (lower + 1..count).map(Some).chain([None]).map(move |end| (upper, lower, end))
            });
        let (upper, lower, end) = min_by_cost(choices, cost)?;
        Some(Self { upper: chain[upper], lower: chain[lower], end: end.map(|end| chain[end]) })
    }

    /// The shoulder, elbow and wrist, or the hip, knee and ankle.
    pub fn points(&self, tree: &Tree) -> [Vec3; 3] {
        let lower = &tree.nodes[self.lower];
        let end =
            self.end.map_or(2.0 * lower.skin_moments.centre() - lower.origin, |end| tree.nodes[end].origin);
        [tree.nodes[self.upper].origin, lower.origin, end]
    }
}

/// The longest chain from a bone, as far as where it fans out into fingers.
fn chain_from(tree: &Tree, start: usize) -> Vec<usize> {
    let next = |&bone: &usize| {
        let main = tree.main_child(bone)?;
        let is_rival =
            |&child: &usize| child != main && tree.nodes[child].reach > 0.6 * tree.nodes[main].reach;
        (bone == start || !tree.nodes[bone].children.iter().any(is_rival)).then_some(main)
    };
    std::iter::successors(Some(start), next).take(LONGEST_CHAIN).collect()
}

/// The angle between two vectors, or zero if either has no length.
pub(crate) fn angle(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b))
}
