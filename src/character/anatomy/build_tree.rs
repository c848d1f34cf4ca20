//! Builds a [`Tree`] from an animation skeleton: helper bones are merged, and detached parts are reattached.

use glam::Vec3;

use super::moments::{Moments, min_by_cost};
use super::names::{Kind, NameHint};
use super::skin::Sample;
use super::tree::{Node, Tree};
use crate::character::Skeleton;

/// The points kept of each bone's skin, for finding what lies near what.
const PROBES: usize = 48;
/// A bone whose skin is this far from its parent's, as a fraction of the character's size, hangs there only for the animator.
const DETACHED: f32 = 0.15;

impl Tree {
    /// Returns nothing if there is no skin.
    pub fn new(skeleton: &Skeleton, origins: &[Vec3], hints: &[NameHint], skin: &[Sample]) -> Option<Self> {
        let mut own = vec![Moments::EMPTY; origins.len()];
        for sample in skin {
            sample
                .owners()
                .for_each(|(bone, area)| own[bone] = own[bone] + Moments::point(sample.position, area));
        }
        let centre = own.iter().fold(Moments::EMPTY, |sum, &moments| sum + moments).centre();
        let positions = skin.iter().map(|sample| sample.position);
        let floor = positions.clone().map(|point| point.y).reduce(f32::min)?;
        let height = positions.clone().map(|point| point.y).reduce(f32::max)? - floor;
        let size = 2.0 * positions.map(|point| point.distance(centre)).reduce(f32::max)?;
        let node = |bone: usize| Node {
            origin: origins[bone],
            hint: hints[bone],
            parent: skeleton.bones[bone].parent,
            children: Vec::new(),
            skin_moments: own[bone],
            subtree_moments: Moments::EMPTY,
            reach: 0.0,
            lowest: f32::MAX,
            weighted: own[bone].area() > 0.0,
            reparented: false,
            probes: Vec::new(),
            dfs_range: 0..0,
        };
        let mut tree = Self { nodes: (0..origins.len()).map(node).collect(), root: 0, size, floor, height };
        let hosts = tree.merge_helper_bones();
        tree.scatter_probes(skin, &hosts);
        tree.skip_skinless_bones();
        tree.attach_orphans()?;
        Some(tree)
    }

    /// Gives the skin of twist bones to the limb that they lie in, which may have none of its own, and
    /// takes stray weights from root-motion bones. Returns the bone that now has each bone's skin.
    fn merge_helper_bones(&mut self) -> Vec<usize> {
        let count = self.nodes.len();
        let mut branches: Vec<Moments> = self.nodes.iter().map(|node| node.skin_moments).collect();
        let mut children: Vec<Vec<usize>> = vec![Vec::new(); count];
        let mut is_chain = vec![true; count];
        for bone in (0..count).rev() {
            is_chain[bone] = children[bone].len() < 2 && children[bone].iter().all(|&child| is_chain[child]);
            if let Some(parent) = self.nodes[bone].parent.filter(|_| branches[bone].area() > 0.0) {
                branches[parent] = branches[parent] + branches[bone];
                children[parent].push(bone);
            }
        }
        let length = |bone: usize, parent: usize| self.nodes[bone].origin.distance(self.nodes[parent].origin);
        for (parent, children) in children.iter_mut().enumerate() {
            children.sort_by(|&a, &b| length(b, parent).total_cmp(&length(a, parent)));
        }
        let mut hosts: Vec<usize> = (0..count).collect();
        let mut has_weighted_above = vec![false; count];
        for bone in 0..count {
            let Some(parent) = self.nodes[bone].parent else { continue };
            has_weighted_above[bone] = has_weighted_above[parent] || self.nodes[parent].weighted;
            let (start, skin) = (self.nodes[parent].origin, branches[bone]);
            let (radius, centre) = (skin.radius(), skin.centre());
            // No shorter sibling can pass the tests below.
            let shortest =
                (self.nodes[bone].origin.distance(start) / 0.99).max(centre.distance(start) / 1.02);
            let is_long = |&&sibling: &&usize| self.nodes[sibling].origin.distance(start) >= shortest;
            let lies_before = |&sibling: &usize| {
                let limb = self.nodes[sibling].origin - start;
                let inside = |point: Vec3, slack: f32| {
                    let along = (point - start).dot(limb) / limb.length_squared();
                    (-0.05..0.98).contains(&along)
                        && point.distance(start + limb * along) < slack * limb.length()
                };
                let is_small = radius < 0.7 * limb.length();
                sibling != bone && is_small && inside(self.nodes[bone].origin, 0.1) && inside(centre, 0.25)
            };
            let named = self.nodes[bone].hint.kind == Kind::Twist && children[bone].is_empty();
            // A twist bone is a plain chain in a limb, which a pelvis beside a spine is not.
            let may_be_twist = is_chain[bone] && has_weighted_above[parent];
            if hosts[parent] != parent
                || named
                || may_be_twist && children[parent].iter().take_while(is_long).any(lies_before)
            {
                let skin_moments = std::mem::replace(&mut self.nodes[bone].skin_moments, Moments::EMPTY);
                hosts[bone] = hosts[parent];
                self.nodes[hosts[bone]].skin_moments = self.nodes[hosts[bone]].skin_moments + skin_moments;
            }
        }
        let total: f32 = self.nodes.iter().map(|node| node.skin_moments.area()).sum();
        for (bone, branch) in branches.iter().enumerate() {
            let node = &self.nodes[bone];
            let is_stray = branch.area() > 0.5 * total && node.skin_moments.area() < 0.01 * total;
            if is_stray && (node.hint.kind == Kind::Root || self.is_near_ground(node.origin.y)) {
                self.nodes[bone].skin_moments = Moments::EMPTY;
            }
        }
        hosts
    }

    fn scatter_probes(&mut self, skin: &[Sample], hosts: &[usize]) {
        let mut seen = vec![0.0; hosts.len()];
        for sample in skin {
            for (bone, area) in sample.owners() {
                let (node, seen) = (&mut self.nodes[hosts[bone]], &mut seen[hosts[bone]]);
                *seen += area;
                if node.has_skin()
                    && *seen / node.skin_moments.area() * PROBES as f32 > node.probes.len() as f32 + 0.5
                {
                    node.probes.push(sample.position);
                }
            }
        }
    }

    /// Reparents each bone to its nearest skinned ancestor, unless their skins are far apart.
    fn skip_skinless_bones(&mut self) {
        for bone in 0..self.nodes.len() {
            let parent = self.path_to_root(bone).skip(1).find(|&above| self.nodes[above].has_skin());
            let node = &self.nodes[bone];
            let touches = |&parent: &usize| {
                let is_near = |&near: &Vec3| {
                    self.nodes[parent].probes.iter().any(|probe| probe.distance(near) < DETACHED * self.size)
                };
                !node.has_skin() || is_near(&node.origin) || node.probes.iter().any(is_near)
            };
            self.nodes[bone].parent = parent.filter(touches);
            if let Some(parent) = self.nodes[bone].parent.filter(|_| self.nodes[bone].has_skin()) {
                self.nodes[parent].children.push(bone);
            }
        }
    }

    /// Joins the separate trees to the largest, each where the most skin lies around its first joint.
    fn attach_orphans(&mut self) -> Option<()> {
        let mut members = vec![Vec::new(); self.nodes.len()];
        let mut top_of: Vec<usize> = (0..self.nodes.len()).collect();
        for bone in (0..self.nodes.len()).filter(|&bone| self.nodes[bone].has_skin()) {
            top_of[bone] = self.nodes[bone].parent.map_or(bone, |parent| top_of[parent]);
            members[top_of[bone]].push(bone);
        }
        let tops = (0..members.len()).filter(|&top| !members[top].is_empty());
        let areas: Vec<f32> = members
            .iter()
            .map(|bones| bones.iter().map(|&bone| self.nodes[bone].skin_moments.area()).sum())
            .collect();
        self.root = min_by_cost(tops.clone(), |top| -areas[top])?;
        // Each orphan, with the strongest attraction so far, the bone that gives it, and the orphan's origin.
        let mut orphans: Vec<_> = tops
            .filter(|&top| top != self.root)
            .map(|top| (top, 0.0, self.root, self.nodes[top].origin))
            .collect();
        let mut joined = self.root;
        while !orphans.is_empty() {
            for &bone in &members[joined] {
                let bound = self.attraction_bound(bone);
                for (orphan, strongest, parent, origin) in &mut orphans {
                    if bound(*origin) < *strongest {
                        continue;
                    }
                    let attraction = self.attraction(bone, *origin, areas[*orphan]);
                    if attraction > *strongest {
                        (*strongest, *parent) = (attraction, bone);
                    }
                }
            }
            let (orphan, _, parent, _) = orphans.remove(min_by_cost(0..orphans.len(), |at| -orphans[at].1)?);
            (self.nodes[orphan].parent, self.nodes[orphan].reparented, joined) = (Some(parent), true, orphan);
        }
        for bone in (0..self.nodes.len()).filter(|&bone| bone != self.root) {
            self.nodes[bone].parent.get_or_insert(self.root);
        }
        self.link();
        Some(())
    }

    /// A score for making a bone the parent of an orphan at `point`. It grows with the bone's skin near the point, and
    /// with its area up to three times the orphan's, so that a leg prefers the trunk to the next leg.
    fn attraction(&self, bone: usize, point: Vec3, orphan_area: f32) -> f32 {
        let node = &self.nodes[bone];
        let nearness = |probe: &Vec3| (probe.distance(point) / self.size).hypot(0.02).powi(-4);
        let area = node.skin_moments.area().min(3.0 * orphan_area) / (self.size * self.size);
        self.foot_bonus(bone, point) * area.powf(1.5) * node.probes.iter().map(nearness).sum::<f32>()
            / node.probes.len().max(1) as f32
    }

    /// A foot continues the end of a leg, however little skin that has.
    fn foot_bonus(&self, bone: usize, point: Vec3) -> f32 {
        if self.nodes[bone].children.is_empty() && self.is_near_ground(point.y) { 100.0 } else { 1.0 }
    }

    /// A cheap upper bound on [`Self::attraction`] for any orphan at a point.
    fn attraction_bound(&self, bone: usize) -> impl Fn(Vec3) -> f32 {
        let (node, centre) = (&self.nodes[bone], self.nodes[bone].skin_moments.centre());
        let radius = node.probes.iter().map(|probe| probe.distance(centre)).fold(0.0, f32::max);
        let strength = 1.01 * (node.skin_moments.area() / (self.size * self.size)).powf(1.5);
        move |point| {
            let apart = (point.distance(centre) - radius).max(0.0) / self.size;
            self.foot_bonus(bone, point) * strength / (apart * apart + 0.02 * 0.02).powi(2)
        }
    }
}
