//! The skeleton as anatomy: one tree of the bones that carry skin, each joined to the part that it grows from.

use std::ops::Range;

use glam::Vec3;

use super::names::Hint;
use super::spread::{Spread, cheapest};

/// How near the ground a foot or a root-motion bone is, as a share of the character's height.
const GROUND_SHARE: f32 = 0.12;

/// One bone. All of the skeleton's are kept, at their own indices.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub origin: Vec3,
    pub hint: Hint,
    /// The fleshed bone that carries this one. Only the root has none.
    pub parent: Option<usize>,
    /// The fleshed bones that this one carries.
    pub children: Vec<usize>,
    /// The bone's skin, with that of its twist bones. Empty unless the bone is a part of the anatomy.
    pub flesh: Spread,
    /// The flesh of the bone and of all that it carries.
    pub branch: Spread,
    /// The length of the longest path from the origin, through joints, to the skin.
    pub reach: f32,
    /// The height of the lowest skin of the branch.
    pub lowest: f32,
    /// Whether any skin is weighted to the bone itself.
    pub weighted: bool,
    /// Whether the skeleton has it elsewhere, as it has a foot that hangs from the root.
    pub adopted: bool,
    /// A few points spread evenly over the flesh.
    pub probes: Vec<Vec3>,
    /// The places of the bone and of the fleshed bones that it carries, in depth-first order. Empty without flesh.
    pub places: Range<usize>,
}

impl Node {
    pub fn is_fleshed(&self) -> bool {
        self.flesh.area() > 0.0
    }

    /// The distance from the origin to the farthest of the bone's own skin.
    pub fn span(&self) -> f32 {
        self.probes.iter().map(|probe| probe.distance(self.origin)).fold(0.0, f32::max)
    }
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub root: usize,
    /// The diameter of the skin about its centre, which unlike a box does not depend on the heading.
    pub size: f32,
    /// The height of the lowest skin.
    pub floor: f32,
    /// From the lowest skin to the highest.
    pub height: f32,
}

impl Tree {
    /// The bone, its parent, and so on up to the root.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&at| self.nodes[at].parent)
    }

    pub fn carries(&self, upper: usize, lower: usize) -> bool {
        let fleshed =
            self.lineage(lower).map(|bone| &self.nodes[bone].places).find(|places| !places.is_empty());
        upper == lower || fleshed.is_some_and(|places| self.nodes[upper].places.contains(&places.start))
    }

    /// A value for each bone, from the bone and its parent's value.
    pub fn inherit<T: Copy + Default>(&self, value: impl Fn(usize, T) -> T) -> Vec<T> {
        let mut values = vec![T::default(); self.nodes.len()];
        let bare = (0..self.nodes.len()).filter(|&bone| self.nodes[bone].places.is_empty());
        for bone in self.branch(self.root).into_iter().chain(bare) {
            values[bone] =
                value(bone, self.nodes[bone].parent.map(|parent| values[parent]).unwrap_or_default());
        }
        values
    }

    /// The bone and the fleshed bones that it carries, parents first.
    pub fn branch(&self, bone: usize) -> Vec<usize> {
        let (mut bones, mut next) = (vec![bone], 0);
        while let Some(&at) = bones.get(next) {
            bones.extend(&self.nodes[at].children);
            next += 1;
        }
        bones
    }

    /// The child that leads farthest.
    pub fn main_child(&self, bone: usize) -> Option<usize> {
        let node = &self.nodes[bone];
        let reach = |child: usize| self.nodes[child].reach + self.nodes[child].origin.distance(node.origin);
        cheapest(node.children.iter().copied(), |child| -reach(child))
    }

    pub fn is_near_ground(&self, y: f32) -> bool {
        y - self.floor < GROUND_SHARE * self.height
    }

    /// Whether two branches could be a left and a right limb, however they are posed.
    pub fn are_twins(&self, a: usize, b: usize) -> bool {
        self.are_alike(a, b)
            && (self.nodes[a].origin.y - self.nodes[b].origin.y).abs() < 0.15 * self.nodes[a].reach
    }

    /// Whether two branches have about the same length and area.
    pub fn are_alike(&self, a: usize, b: usize) -> bool {
        let alike = |a: f32, b: f32, share: f32| a.min(b) > share * a.max(b);
        let (a, b) = (&self.nodes[a], &self.nodes[b]);
        alike(a.reach, b.reach, 0.8) && alike(a.branch.area(), b.branch.area(), 0.5)
    }

    /// Whether a side branch has a twin, or comes down to the ground from above it.
    pub fn starts_limb(&self, bone: usize) -> bool {
        let siblings = self.nodes[bone].parent.map_or(&[][..], |parent| &self.nodes[parent].children);
        self.starts_leg(bone) || siblings.iter().any(|&other| other != bone && self.are_twins(bone, other))
    }

    pub fn starts_leg(&self, bone: usize) -> bool {
        let node = &self.nodes[bone];
        node.parent.is_some_and(|parent| self.nodes[parent].children.len() > 1)
            && self.is_near_ground(node.lowest)
            && node.origin.y - node.lowest > (0.2 * node.reach).max(0.05 * self.size)
            && node.branch.area() < 0.2 * self.nodes[self.root].branch.area()
    }

    /// Makes a bone the root, by turning round the links above it.
    pub fn reroot(&mut self, root: usize) {
        let mut below = None;
        for bone in self.lineage(root).collect::<Vec<_>>() {
            self.nodes[bone].parent = below.replace(bone);
        }
        self.root = root;
        self.link();
    }

    /// Works out all that follows from the parents.
    pub fn link(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.children.clear());
        for bone in 0..self.nodes.len() {
            if let Some(parent) = self.nodes[bone].parent.filter(|_| self.nodes[bone].is_fleshed()) {
                self.nodes[parent].children.push(bone);
            }
        }
        let (order, mut sizes) = (self.branch(self.root), vec![0; self.nodes.len()]);
        for &bone in order.iter().rev() {
            let node = &self.nodes[bone];
            let (mut branch, mut reach) = (node.flesh, node.span());
            let mut lowest = node.probes.iter().map(|probe| probe.y).fold(f32::MAX, f32::min);
            for child in node.children.iter().map(|&child| &self.nodes[child]) {
                branch = branch + child.branch;
                reach = reach.max(child.reach + child.origin.distance(node.origin));
                lowest = lowest.min(child.lowest);
            }
            sizes[bone] = 1 + node.children.iter().map(|&child| sizes[child]).sum::<usize>();
            let node = &mut self.nodes[bone];
            (node.branch, node.reach, node.lowest) = (branch, reach, lowest);
        }
        let mut next_free = vec![0; self.nodes.len()];
        for bone in order {
            let start = self.nodes[bone].parent.map_or(0, |parent| next_free[parent]);
            self.nodes[bone].parent.into_iter().for_each(|parent| next_free[parent] += sizes[bone]);
            (self.nodes[bone].places, next_free[bone]) = (start..start + sizes[bone], start + 1);
        }
    }
}
