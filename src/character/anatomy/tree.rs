//! The skeleton as anatomy: one tree of the skinned bones, each under the part that it is attached to.

use std::ops::Range;

use glam::Vec3;

use super::moments::{Moments, min_by_cost};
use super::names::NameHint;

/// How near the ground a foot or a root-motion bone is, as a fraction of the character's height.
const GROUND_SHARE: f32 = 0.12;

/// One bone. All of the skeleton's are kept, at their own indices.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub origin: Vec3,
    pub hint: NameHint,
    /// The nearest skinned ancestor. Only the root has none.
    pub parent: Option<usize>,
    /// The skinned children.
    pub children: Vec<usize>,
    /// The bone's skin, with that of its twist bones. Empty unless the bone is a part of the anatomy.
    pub skin_moments: Moments,
    /// The skin of the bone and all its descendants.
    pub subtree_moments: Moments,
    /// The length of the longest path from the origin, through joints, to the skin.
    pub reach: f32,
    /// The height of the lowest skin of the branch.
    pub lowest: f32,
    /// Whether any skin is weighted to the bone itself.
    pub weighted: bool,
    /// Whether its parent differs from the skeleton's, as for an IK foot under the root.
    pub reparented: bool,
    /// A few points spread evenly over its skin.
    pub probes: Vec<Vec3>,
    /// The depth-first indices of the bone and its skinned descendants. Empty if it has no skin.
    pub dfs_range: Range<usize>,
}

impl Node {
    pub fn has_skin(&self) -> bool {
        self.skin_moments.area() > 0.0
    }

    /// The distance from the origin to the farthest of the bone's own skin.
    pub fn span(&self) -> f32 {
        self.probes.iter().map(|probe| probe.distance(self.origin)).fold(0.0, f32::max)
    }
}

pub(crate) struct Tree {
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
    pub fn path_to_root(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&at| self.nodes[at].parent)
    }

    pub fn is_ancestor(&self, upper: usize, lower: usize) -> bool {
        let skinned = self
            .path_to_root(lower)
            .map(|bone| &self.nodes[bone].dfs_range)
            .find(|dfs_range| !dfs_range.is_empty());
        upper == lower
            || skinned.is_some_and(|dfs_range| self.nodes[upper].dfs_range.contains(&dfs_range.start))
    }

    /// A value for each bone, from the bone and its parent's value.
    pub fn inherit<T: Copy + Default>(&self, value: impl Fn(usize, T) -> T) -> Vec<T> {
        let mut values = vec![T::default(); self.nodes.len()];
        let bare = (0..self.nodes.len()).filter(|&bone| self.nodes[bone].dfs_range.is_empty());
        for bone in self.subtree(self.root).into_iter().chain(bare) {
            values[bone] =
                value(bone, self.nodes[bone].parent.map(|parent| values[parent]).unwrap_or_default());
        }
        values
    }

    /// The bone and its skinned descendants, parents first.
    pub fn subtree(&self, bone: usize) -> Vec<usize> {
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
        min_by_cost(node.children.iter().copied(), |child| -reach(child))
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
        alike(a.reach, b.reach, 0.8) && alike(a.subtree_moments.area(), b.subtree_moments.area(), 0.5)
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
            && node.subtree_moments.area() < 0.2 * self.nodes[self.root].subtree_moments.area()
    }

    /// Makes a bone the root, by reversing the links above it.
    pub fn reroot(&mut self, root: usize) {
        let mut below = None;
        for bone in self.path_to_root(root).collect::<Vec<_>>() {
            self.nodes[bone].parent = below.replace(bone);
        }
        self.root = root;
        self.link();
    }

    /// Recomputes everything that is derived from the parents.
    pub fn link(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.children.clear());
        for bone in 0..self.nodes.len() {
            if let Some(parent) = self.nodes[bone].parent.filter(|_| self.nodes[bone].has_skin()) {
                self.nodes[parent].children.push(bone);
            }
        }
        let (order, mut sizes) = (self.subtree(self.root), vec![0; self.nodes.len()]);
        for &bone in order.iter().rev() {
            let node = &self.nodes[bone];
            let (mut branch, mut reach) = (node.skin_moments, node.span());
            let mut lowest = node.probes.iter().map(|probe| probe.y).fold(f32::MAX, f32::min);
            for child in node.children.iter().map(|&child| &self.nodes[child]) {
                branch = branch + child.subtree_moments;
                reach = reach.max(child.reach + child.origin.distance(node.origin));
                lowest = lowest.min(child.lowest);
            }
            sizes[bone] = 1 + node.children.iter().map(|&child| sizes[child]).sum::<usize>();
            let node = &mut self.nodes[bone];
            (node.subtree_moments, node.reach, node.lowest) = (branch, reach, lowest);
        }
        let mut next_free = vec![0; self.nodes.len()];
        for bone in order {
            let start = self.nodes[bone].parent.map_or(0, |parent| next_free[parent]);
            self.nodes[bone].parent.into_iter().for_each(|parent| next_free[parent] += sizes[bone]);
            (self.nodes[bone].dfs_range, next_free[bone]) = (start..start + sizes[bone], start + 1);
        }
    }
}
