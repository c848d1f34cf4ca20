//! Groups each chosen bone with the bones merged into it. A merge changes only the two groups involved.

use std::cell::Cell;

use crate::character::anatomy::limb::angle;
use crate::character::anatomy::moments::Moments;
use crate::character::anatomy::tree::Tree;

/// A bone that turns less than this many degrees from its parent continues it.
const STRAIGHT: f32 = 35.0;

pub(super) struct Groups<'a> {
    tree: &'a Tree,
    /// A union-find: the first bone of a group points to itself, and the rest to a bone above them in it.
    representatives: Vec<Cell<usize>>,
    skin_moments: Vec<Moments>,
    /// The number of each group's children, and the sum of their indices, which names an only child.
    children: Vec<(usize, usize)>,
}

impl<'a> Groups<'a> {
    pub fn new(tree: &'a Tree, chosen: &[bool]) -> Self {
        let (count, representatives) = (chosen.len(), (0..chosen.len()).map(Cell::new).collect());
        let mut groups = Self {
            tree,
            representatives,
            skin_moments: vec![Moments::EMPTY; count],
            children: vec![(0, 0); count],
        };
        for bone in tree.subtree(tree.root) {
            match groups.parent(bone) {
                Some(above) if chosen[bone] => {
                    let (count, sum) = groups.children[above];
                    groups.children[above] = (count + 1, sum + bone);
                }
                Some(above) => groups.representatives[bone].set(above),
                None => {}
            }
            let group = groups.representatives[bone].get();
            groups.skin_moments[group] = groups.skin_moments[group] + tree.nodes[bone].skin_moments;
        }
        groups
    }

    /// The parent group. A bone with no skin is in no group.
    pub fn parent(&self, bone: usize) -> Option<usize> {
        let mut at = self.tree.nodes[bone].parent.filter(|_| self.tree.nodes[bone].has_skin())?;
        while self.representatives[at].get() != at {
            let farther = self.representatives[self.representatives[at].get()].get();
            self.representatives[at].set(farther);
            at = farther;
        }
        Some(at)
    }

    /// Makes a group part of its parent.
    pub fn merge(&mut self, bone: usize) {
        let Some(parent) = self.parent(bone) else { return };
        self.representatives[bone].set(parent);
        self.skin_moments[parent] = self.skin_moments[parent] + self.skin_moments[bone];
        let [(count, sum), (more, their_sum)] = [self.children[parent], self.children[bone]];
        self.children[parent] = (count - 1 + more, sum - bone + their_sum);
    }

    /// A size that is mostly length and partly the cube root of volume, so that a spider's leg counts and a whisker
    /// does not.
    pub fn bulk(&self, bone: usize) -> f32 {
        let length = match self.only_child(bone) {
            Some(child) => self.tree.nodes[child].origin.distance(self.tree.nodes[bone].origin),
            // Along an even rod, the length is √12 standard deviations.
            None => 12f32.sqrt() * self.skin_moments[bone].deviations()[0],
        };
        length.powf(0.75) * self.skin_moments[bone].volume().cbrt().powf(0.25)
    }

    pub fn only_child(&self, bone: usize) -> Option<usize> {
        let (count, sum) = self.children[bone];
        (count == 1).then_some(sum)
    }

    /// Whether a small group should absorb its child rather than merge into its parent.
    pub fn would_absorb(&self, bone: usize, child: usize) -> bool {
        let [from, to] = [bone, child].map(|at| self.tree.nodes[at].origin);
        let continues = angle(to - from, self.skin_moments[child].centre() - to) < STRAIGHT.to_radians();
        let is_lesser =
            |parent: usize| self.only_child(parent).is_none() || self.bulk(child) < self.bulk(parent);
        continues && self.parent(bone).is_some_and(is_lesser)
    }
}
