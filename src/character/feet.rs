//! The points that a character stands on.

use glam::{Affine3A, Vec3};

use super::anatomy::Anatomy;
use super::anatomy::humanoid::Humanoid;
use super::anatomy::moments::min_by_cost;
use super::anatomy::tree::Tree;

/// A skeleton with no skin stands on Y = 0 if it comes within this fraction of its height.
const NEAR_GROUND: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub(super) bone: usize,
    /// The heel and the ball, in the bone's frame.
    sole: [Vec3; 2],
}

impl Foot {
    /// A humanoid's left and right, or those of a creature's legs. `rest` has the bones in model space.
    pub(super) fn all_of(anatomy: &Anatomy, rest: &[Affine3A]) -> Vec<Self> {
        let tree = &anatomy.tree;
        let soles: Vec<(usize, [Vec3; 2])> = match &anatomy.humanoid {
            Some(humanoid) => {
                let is_on_ground = !anatomy.has_skin && tree.floor.abs() < NEAR_GROUND * tree.height;
                let floor = if is_on_ground { 0.0 } else { tree.floor };
                let feet = humanoid.legs.iter().map(|leg| leg.end.unwrap_or(leg.lower));
                feet.map(|foot| (foot, human_sole(tree, humanoid, foot).map(|point| point.with_y(floor))))
                    .collect()
            }
            None => paws(tree),
        };
        let in_frame = |(bone, sole): (usize, [Vec3; 2])| Self {
            bone,
            sole: sole.map(|point| rest[bone].inverse().transform_point3(point)),
        };
        soles
            .into_iter()
            .map(in_frame)
            .filter(|foot| foot.sole.iter().all(|point| point.is_finite()))
            .collect()
    }

    /// In model space, as `bones` are.
    pub(super) fn sole_in(&self, bones: &[Affine3A]) -> [Vec3; 2] {
        self.sole.map(|point| bones[self.bone].transform_point3(point))
    }

    pub(super) fn height_in(&self, bones: &[Affine3A]) -> f32 {
        let [heel, ball] = self.sole_in(bones);
        heel.y.min(ball.y)
    }
}

/// A foot with no toes rolls over its tip.
fn human_sole(tree: &Tree, humanoid: &Humanoid, foot: usize) -> [Vec3; 2] {
    let node = &tree.nodes[foot];
    let tip = min_by_cost(node.probes.iter().copied(), |probe| -probe.dot(humanoid.forward));
    let ball = tree.main_child(foot).map(|toes| tree.nodes[toes].origin).or(tip);
    [node.origin, ball.unwrap_or(node.origin)]
}

/// The lowest skin of each leg.
fn paws(tree: &Tree) -> Vec<(usize, [Vec3; 2])> {
    let is_in_leg =
        tree.inherit(|bone, above: bool| above || tree.nodes[bone].has_skin() && tree.starts_leg(bone));
    let starts =
        |&bone: &usize| is_in_leg[bone] && tree.nodes[bone].parent.is_some_and(|above| !is_in_leg[above]);
    let paw = |leg: usize| {
        let probes = tree
            .subtree(leg)
            .into_iter()
            .flat_map(|bone| tree.nodes[bone].probes.iter().map(move |&at| (bone, at)));
        min_by_cost(probes, |(_, at)| at.y).map(|(bone, at)| (bone, [at; 2]))
    };
    tree.subtree(tree.root).into_iter().filter(starts).filter_map(paw).collect()
}
