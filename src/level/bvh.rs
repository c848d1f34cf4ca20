//! A binary hierarchy of boxes with one triangle in each leaf, laid out depth first so that a walk needs no stack.

use glam::{DVec3, IVec3, UVec3, Vec3A};

use super::piece::Backing;
use super::triangles::{Triangle, UNIT};

/// Marks a node's word as the index of a triangle. Otherwise it is that of the node after the subtree.
pub(crate) const LEAF: u32 = 1 << 31;
/// Metres under terrain from which a body is still pushed up.
const EARTH_DEPTH: f64 = 1.0;
const BINS: usize = 12;
/// A deeper subtree is halved by count, which bounds the time that any mesh takes to build.
const DEEPEST_SEARCH: u32 = 48;

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    /// In cells of the hierarchy's grid, both inclusive.
    pub(crate) low: UVec3,
    pub(crate) high: UVec3,
    pub(crate) word: u32,
}

pub(crate) struct Bvh {
    pub(crate) nodes: Vec<Node>,
    /// Round the triangles.
    pub(crate) bounds: [IVec3; 2],
    /// The grid has up to 65,536 cells along each axis from here, each of `1 << shift` units.
    pub(crate) grid_origin: IVec3,
    pub(crate) shift: u32,
}

/// A box in cells, which f32 holds exactly.
#[derive(Clone, Copy)]
struct Cells {
    low: Vec3A,
    high: Vec3A,
}

impl Cells {
    const NONE: Self = Self { low: Vec3A::INFINITY, high: Vec3A::NEG_INFINITY };

    fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn area(self) -> f32 {
        let size = (self.high - self.low + 1.0).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

impl Bvh {
    /// Builds the hierarchy, and puts the triangles in the order of its leaves.
    pub(crate) fn sorting(triangles: &mut Vec<Triangle>) -> Self {
        let bounds = enclose(triangles.iter().flat_map(|triangle| triangle.corners));
        let [grid_origin, far] = enclose(triangles.iter().flat_map(solid_box));
        let widest = far.wrapping_sub(grid_origin).as_uvec3().max_element();
        let shift = (u32::BITS - widest.leading_zeros()).saturating_sub(u16::BITS);
        let leaf = |(index, triangle): (u32, &Triangle)| {
            let cell = |corner: IVec3| (corner.wrapping_sub(grid_origin).as_uvec3() >> shift).as_vec3a();
            let [low, high] = solid_box(triangle).map(cell);
            (Cells { low, high }, index)
        };
        let mut leaves: Vec<(Cells, u32)> = (0..).zip(triangles.iter()).map(leaf).collect();
        let mut nodes: Vec<Node> = Vec::with_capacity(2 * leaves.len());
        build(&mut nodes, &mut leaves, 0, 0);
        *triangles = leaves.iter().map(|&(_, index)| triangles[index as usize]).collect();
        Self { nodes, bounds, grid_origin, shift }
    }
}

fn enclose(points: impl IntoIterator<Item = IVec3>) -> [IVec3; 2] {
    points.into_iter().fold([IVec3::MAX, IVec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// Round a triangle and the earth behind it.
fn solid_box(triangle: &Triangle) -> [IVec3; 2] {
    let [low, high] = enclose(triangle.corners);
    if triangle.backing != Backing::Earth {
        return [low, high];
    }
    let down = (DVec3::from(triangle.up.map(f64::from)).normalize() * -EARTH_DEPTH / UNIT).as_ivec3();
    [low.min(low + down), high.max(high + down)]
}

/// Appends the subtree of some leaves, the first of which is triangle `first`, and returns its box.
fn build(nodes: &mut Vec<Node>, leaves: &mut [(Cells, u32)], first: usize, depth: u32) -> Cells {
    let index = nodes.len();
    nodes.push(Node::default());
    let (cells, word) = if let [(cells, _)] = *leaves {
        (cells, LEAF | first as u32)
    } else {
        let best = (depth < DEEPEST_SEARCH).then(|| split(leaves)).flatten();
        let count = best.unwrap_or(leaves.len() / 2);
        let (left, right) = leaves.split_at_mut(count);
        let cells = build(nodes, left, first, depth + 1).with(build(nodes, right, first + count, depth + 1));
        (cells, nodes.len() as u32)
    };
    nodes[index] = Node { low: cells.low.as_uvec3(), high: cells.high.as_uvec3(), word };
    cells
}

/// Parts the leaves along their longest axis where the surface area heuristic is least, and counts the first part.
fn split(leaves: &mut [(Cells, u32)]) -> Option<usize> {
    if leaves.len() == 2 {
        return None;
    }
    let middle = |cells: &Cells| cells.low + cells.high;
    let spread = leaves
        .iter()
        .fold(Cells::NONE, |all, (cells, _)| all.with(Cells { low: middle(cells), high: middle(cells) }));
    let axis = (spread.high - spread.low).max_position();
    let (start, per_cell) = (spread.low[axis], BINS as f32 / (spread.high[axis] - spread.low[axis] + 1.0));
    let bin = |cells: &Cells| (((middle(cells)[axis] - start) * per_cell) as usize).min(BINS - 1);
    let mut bins = [(Cells::NONE, 0_usize); BINS];
    for (cells, _) in leaves.iter() {
        let (all, count) = &mut bins[bin(cells)];
        (*all, *count) = (all.with(*cells), *count + 1);
    }
    let sum = |a: (Cells, usize), b: (Cells, usize)| (a.0.with(b.0), a.1 + b.1);
    let (mut before, mut after) = (bins, bins);
    for index in 1..BINS {
        before[index] = sum(before[index - 1], bins[index]);
        after[BINS - 1 - index] = sum(after[BINS - index], bins[BINS - 1 - index]);
    }
    let cost = |cut: usize| [before[cut - 1], after[cut]].map(|(all, count)| all.area() * count as f32);
    let cuts = (1..BINS).filter(|&cut| before[cut - 1].1 > 0 && after[cut].1 > 0);
    let (cut, _) = cuts.map(|cut| (cut, cost(cut)[0] + cost(cut)[1])).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let mut count = 0;
    for index in 0..leaves.len() {
        if bin(&leaves[index].0) < cut {
            leaves.swap(count, index);
            count += 1;
        }
    }
    Some(count)
}
