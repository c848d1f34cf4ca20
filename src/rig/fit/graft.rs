//! Turns an animator's skeleton into a [`Tree`]: helper bones are folded away, and loose parts joined on.

use glam::Vec3;

use super::names::{Hint, Kind};
use super::skin::Sample;
use super::spread::{Spread, cheapest};
use super::tree::{Node, Tree};
use crate::character::Skeleton;

/// The points kept of each bone's skin, for finding what lies near what.
const PROBES: usize = 48;
/// A bone whose skin is this far from its parent's, as a share of the character's size, hangs there only for the animator.
const DETACHED: f32 = 0.15;

impl Tree {
    /// Gives nothing if there is no skin.
    pub fn new(skeleton: &Skeleton, origins: &[Vec3], hints: &[Hint], skin: &[Sample]) -> Option<Self> {
        let mut own = vec![Spread::EMPTY; origins.len()];
        for sample in skin {
            sample
                .owners()
                .for_each(|(bone, area)| own[bone] = own[bone] + Spread::point(sample.position, area));
        }
        let centre = own.iter().fold(Spread::EMPTY, |sum, &spread| sum + spread).centre();
        let positions = skin.iter().map(|sample| sample.position);
        let floor = positions.clone().map(|point| point.y).reduce(f32::min)?;
        let height = positions.clone().map(|point| point.y).reduce(f32::max)? - floor;
        let size = 2.0 * positions.map(|point| point.distance(centre)).reduce(f32::max)?;
        let node = |bone: usize| Node {
            origin: origins[bone],
            hint: hints[bone],
            parent: skeleton.bones[bone].parent,
            children: Vec::new(),
            flesh: own[bone],
            branch: Spread::EMPTY,
            reach: 0.0,
            lowest: f32::MAX,
            weighted: own[bone].area() > 0.0,
            adopted: false,
            probes: Vec::new(),
            places: 0..0,
        };
        let mut tree = Self { nodes: (0..origins.len()).map(node).collect(), root: 0, size, floor, height };
        let hosts = tree.fold_helpers();
        tree.scatter_probes(skin, &hosts);
        tree.skip_bare_bones();
        tree.adopt_orphans()?;
        Some(tree)
    }

    /// Gives the skin of twist bones to the limb that they lie in, which may have none of its own, and
    /// takes stray weights from root-motion bones. Returns the bone that now has each bone's skin.
    fn fold_helpers(&mut self) -> Vec<usize> {
        let count = self.nodes.len();
        let mut branches: Vec<Spread> = self.nodes.iter().map(|node| node.flesh).collect();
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
                let flesh = std::mem::replace(&mut self.nodes[bone].flesh, Spread::EMPTY);
                hosts[bone] = hosts[parent];
                self.nodes[hosts[bone]].flesh = self.nodes[hosts[bone]].flesh + flesh;
            }
        }
        let total: f32 = self.nodes.iter().map(|node| node.flesh.area()).sum();
        for (bone, branch) in branches.iter().enumerate() {
            let node = &self.nodes[bone];
            let is_stray = branch.area() > 0.5 * total && node.flesh.area() < 0.01 * total;
            if is_stray && (node.hint.kind == Kind::Root || self.is_near_ground(node.origin.y)) {
                self.nodes[bone].flesh = Spread::EMPTY;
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
                if node.is_fleshed()
                    && *seen / node.flesh.area() * PROBES as f32 > node.probes.len() as f32 + 0.5
                {
                    node.probes.push(sample.position);
                }
            }
        }
    }

    /// Points each bone at the nearest fleshed bone above it, unless their skins are far apart.
    fn skip_bare_bones(&mut self) {
        for bone in 0..self.nodes.len() {
            let parent = self.lineage(bone).skip(1).find(|&above| self.nodes[above].is_fleshed());
            let node = &self.nodes[bone];
            let touches = |&parent: &usize| {
                let is_near = |&near: &Vec3| {
                    self.nodes[parent].probes.iter().any(|probe| probe.distance(near) < DETACHED * self.size)
                };
                !node.is_fleshed() || is_near(&node.origin) || node.probes.iter().any(is_near)
            };
            self.nodes[bone].parent = parent.filter(touches);
            if let Some(parent) = self.nodes[bone].parent.filter(|_| self.nodes[bone].is_fleshed()) {
                self.nodes[parent].children.push(bone);
            }
        }
    }

    /// Joins the separate trees to the largest, each where the most skin lies round its first joint.
    fn adopt_orphans(&mut self) -> Option<()> {
        let mut members = vec![Vec::new(); self.nodes.len()];
        let mut top_of: Vec<usize> = (0..self.nodes.len()).collect();
        for bone in (0..self.nodes.len()).filter(|&bone| self.nodes[bone].is_fleshed()) {
            top_of[bone] = self.nodes[bone].parent.map_or(bone, |parent| top_of[parent]);
            members[top_of[bone]].push(bone);
        }
        let tops = (0..members.len()).filter(|&top| !members[top].is_empty());
        let areas: Vec<f32> = members
            .iter()
            .map(|bones| bones.iter().map(|&bone| self.nodes[bone].flesh.area()).sum())
            .collect();
        self.root = cheapest(tops.clone(), |top| -areas[top])?;
        // Each orphan, with the strongest pull on it so far, the bone that gives it, and its origin.
        let mut orphans: Vec<_> = tops
            .filter(|&top| top != self.root)
            .map(|top| (top, 0.0, self.root, self.nodes[top].origin))
            .collect();
        let mut joined = self.root;
        while !orphans.is_empty() {
            for &bone in &members[joined] {
                let most_pull = self.bound_on_pull(bone);
                for (orphan, strongest, parent, origin) in &mut orphans {
                    if most_pull(*origin) < *strongest {
                        continue;
                    }
                    let pull = self.pull(bone, *origin, areas[*orphan]);
                    if pull > *strongest {
                        (*strongest, *parent) = (pull, bone);
                    }
                }
            }
            let (orphan, _, parent, _) = orphans.remove(cheapest(0..orphans.len(), |at| -orphans[at].1)?);
            (self.nodes[orphan].parent, self.nodes[orphan].adopted, joined) = (Some(parent), true, orphan);
        }
        for bone in (0..self.nodes.len()).filter(|&bone| bone != self.root) {
            self.nodes[bone].parent.get_or_insert(self.root);
        }
        self.link();
        Some(())
    }

    /// Grows with the skin that a bone has near a point, and with its area until that dwarfs the orphan's,
    /// so that a leg prefers the trunk to the next leg.
    fn pull(&self, bone: usize, point: Vec3, orphan_area: f32) -> f32 {
        let node = &self.nodes[bone];
        let nearness = |probe: &Vec3| (probe.distance(point) / self.size).hypot(0.02).powi(-4);
        let area = node.flesh.area().min(3.0 * orphan_area) / (self.size * self.size);
        self.favour(bone, point) * area.powf(1.5) * node.probes.iter().map(nearness).sum::<f32>()
            / node.probes.len().max(1) as f32
    }

    /// A foot continues the end of a leg, however little skin that has.
    fn favour(&self, bone: usize, point: Vec3) -> f32 {
        if self.nodes[bone].children.is_empty() && self.is_near_ground(point.y) { 100.0 } else { 1.0 }
    }

    /// At least a bone's pull on any orphan at a point, and far quicker to work out.
    fn bound_on_pull(&self, bone: usize) -> impl Fn(Vec3) -> f32 {
        let (node, centre) = (&self.nodes[bone], self.nodes[bone].flesh.centre());
        let radius = node.probes.iter().map(|probe| probe.distance(centre)).fold(0.0, f32::max);
        let strength = 1.01 * (node.flesh.area() / (self.size * self.size)).powf(1.5);
        move |point| {
            let apart = (point.distance(centre) - radius).max(0.0) / self.size;
            self.favour(bone, point) * strength / (apart * apart + 0.02 * 0.02).powi(2)
        }
    }
}
