//! What each body of a rig is, as far as dying and judging a pose need to know. It goes by the rig alone, so it serves
//! for stored and imported rigs too.

use glam::Vec3;

use super::condition::GRAVITY;
use super::{Joint, Motion, Rig};
use crate::character::anatomy::names::{Kind, NameHint};
use crate::geometry::CollisionFilter;

/// As fractions of a rig's height: a leg reaches down to the first, from above the second.
const LEG_HEIGHTS: [f32; 2] = [0.12, 0.15];
/// A biped's head is above this fraction of its height.
const HEAD_HEIGHT: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    Trunk,
    /// With the neck.
    Head,
    /// Of an arm, a tail or a wing.
    Limb,
    Thigh,
    Shin,
    /// With the toes.
    Foot,
    /// It has no muscle: a weapon, or a cape.
    Accessory,
}

/// Lists have an entry for each body.
pub(crate) struct Segments {
    pub(crate) kinds: Vec<Segment>,
    /// The first body of its limb.
    pub(crate) limbs: Vec<usize>,
    /// The torque that its joint may have to bear: for a leg that of the whole weight, and otherwise its limb's.
    pub(crate) loads: Vec<f32>,
    /// A biped's thighs: the left one first, if its feet show which that is.
    pub(crate) thighs: Option<[usize; 2]>,
    /// The height of its highest hip, as a fraction of its own.
    pub(crate) leg_share: f32,
}

impl Segments {
    pub(crate) fn of(rig: &Rig) -> Self {
        let (count, above) = (rig.bodies.len(), rig.tree_joints());
        let joint_of = |body: usize| above[body].map(|joint| &rig.joints[joint]);
        let kind = |body: usize| match joint_of(body).is_some_and(|joint| is_accessory(rig, joint)) {
            true => Segment::Accessory,
            false => Segment::Trunk,
        };
        let mut kinds: Vec<Segment> = (0..count).map(kind).collect();
        let flesh: Vec<usize> = (0..count).filter(|&body| kinds[body] == Segment::Trunk).collect();
        let mut children: Vec<usize> = vec![0; count];
        flesh.iter().filter_map(|&body| joint_of(body)).for_each(|joint| children[joint.parent] += 1);
        let chain_to = |tip: usize| {
            let parent = |&body: &usize| joint_of(body).map(|joint| joint.parent);
            let only_parent =
                |body: &usize| parent(body).filter(|own| children[*own] == 1 && parent(own).is_some());
            let mut chain: Vec<usize> = std::iter::successors(Some(tip), only_parent).collect();
            chain.reverse();
            chain
        };
        let tips = flesh.iter().filter(|&&body| children[body] == 0 && above[body].is_some());
        let chains: Vec<Vec<usize>> = tips.map(|&tip| chain_to(tip)).collect();

        let bounds = |body: usize| rig.bodies[body].bounds_at(rig.bodies[body].rest).map(|corner| corner.y);
        let floor = flesh.iter().map(|&body| bounds(body)[0]).fold(f32::MAX, f32::min);
        let height = flesh.iter().map(|&body| bounds(body)[1] - floor).fold(0.0, f32::max);
        let centre = |body: usize| (rig.bodies[body].rest * rig.bodies[body].mass_frame()).position;
        let hip_height = |chain: &[usize]| rig.bodies[chain[0]].rest.position.y - floor;
        let is_leg = |chain: &&Vec<usize>| {
            bounds(chain[chain.len() - 1])[0] - floor < LEG_HEIGHTS[0] * height
                && hip_height(chain) > LEG_HEIGHTS[1] * height
                && chain.len() > 1
        };
        let legs: Vec<&Vec<usize>> = chains.iter().filter(is_leg).collect();
        let is_named = |chain: &&Vec<usize>| {
            chain.iter().any(|&body| NameHint::of(&rig.bodies[body].bone).kind == Kind::Head)
        };
        let top = |chain: &Vec<usize>| centre(chain[chain.len() - 1]).y - floor;
        let highest = chains.iter().filter(|chain| !is_leg(chain)).max_by(|a, b| top(a).total_cmp(&top(b)));
        let head = chains.iter().find(is_named).or(highest.filter(|_| !legs.is_empty()));

        let (mut limbs, mut loads): (Vec<usize>, Vec<f32>) = ((0..count).collect(), vec![0.0; count]);
        for (joint, load) in rig.joints.iter().zip(rig.limb_loads()) {
            loads[joint.child] = load.torque;
        }
        for chain in &chains {
            for (place, &body) in chain.iter().enumerate() {
                limbs[body] = chain[0];
                kinds[body] = if Some(chain) == head { Segment::Head } else { Segment::Limb };
                if is_leg(&chain) {
                    kinds[body] = [Segment::Thigh, Segment::Shin, Segment::Foot][place.min(2)];
                    loads[body] = GRAVITY * rig.mass() * hip_height(chain) / legs.len() as f32;
                }
            }
        }
        let thighs = match legs[..] {
            [a, b] if head.is_some_and(|head| top(head) > HEAD_HEIGHT * height) => {
                let toes =
                    |leg: &[usize]| leg.get(2).map(|&foot| centre(foot) - rig.bodies[foot].rest.position);
                let left = Vec3::Y.cross(toes(a).zip(toes(b)).map_or(Vec3::Z, |(a, b)| a + b));
                Some(if (centre(a[0]) - centre(b[0])).dot(left) > 0.0 { [a[0], b[0]] } else { [b[0], a[0]] })
            }
            _ => None,
        };
        let leg_share = legs.iter().map(|leg| hip_height(leg) / height).fold(0.0, f32::max);
        Self { kinds, limbs, loads, thighs, leg_share }
    }
}

/// A tip that is held fast, or that meets nothing but the level.
fn is_accessory(rig: &Rig, joint: &Joint) -> bool {
    let is_fixed = joint.settings.swing == [Motion::Locked; 2] && joint.settings.twist == Motion::Locked;
    let colliders = &rig.bodies[joint.child].colliders;
    let is_loose = colliders.iter().any(|collider| collider.filter == CollisionFilter::DEBRIS);
    (is_fixed || is_loose) && rig.joint_after(joint).is_none()
}
