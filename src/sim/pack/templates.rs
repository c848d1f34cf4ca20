//! Turns a rig into the templates of its lanes.

use bytemuck::Zeroable;
use glam::Quat;

use super::colliders::GeometryRows;
use super::joint_templates::{control_template, joint_template, no_joint};
use super::solids::add_shapes;
use crate::rig::{self, Motion, Rig, Segments};
use crate::sim::layout::{
    ALWAYS_CONTROLLED, CLOSES, COLLIDES, JointTemplate, LEFT_THIGH, MOTOR_ACCELERATES, NONE, RIGHT_THIGH,
    Template,
};

/// A body that holds a rig up counts for at least this share of its mass: a hand alone would be pulled about.
const HELD_SHARE: f32 = 0.25;
/// The sweeps of a rig that hangs by a lighter body than that, whose limb has the whole weight to pass on.
const HANGING_SWEEPS: u32 = 8;

fn is_held_fast(body: &rig::Body) -> bool {
    body.control.as_ref().is_some_and(|control| control.settings.linear == [Motion::Locked; 3])
}

/// The fewest sweeps for velocities and for positions.
pub(crate) fn sweeps(rig: &Rig) -> [u32; 2] {
    let needs = |body: &rig::Body| {
        let hangs = (body.pinned || is_held_fast(body)) && body.mass < 0.1 * HELD_SHARE * rig.mass();
        [
            body.min_velocity_iterations.max(if hangs { HANGING_SWEEPS } else { 1 }),
            body.min_position_iterations.max(1),
        ]
    };
    rig.bodies.iter().map(needs).fold([1; 2], |most, each| [most[0].max(each[0]), most[1].max(each[1])])
}

/// The lanes that one ragdoll of a rig takes.
pub(crate) fn lane_count(rig: &Rig) -> usize {
    rig.bodies.len().max(rig.joints.len())
}

/// The template of a lane with no body and no joint.
pub(crate) fn empty_template() -> Template {
    Template {
        first_end: NONE,
        hold_mass_scale: 1.0,
        frame_rotation: Quat::IDENTITY,
        bone_parent: NONE,
        rest_rotation: Quat::IDENTITY,
        joint: no_joint(),
        control: no_joint(),
        ..Template::zeroed()
    }
}

/// For each joint, its lane: its child's if that is free, or else any that is.
pub(crate) fn joint_lanes(rig: &Rig) -> Vec<usize> {
    let mut taken: Vec<bool> = vec![false; lane_count(rig)];
    let at_child: Vec<bool> =
        rig.joints.iter().map(|joint| !std::mem::replace(&mut taken[joint.child], true)).collect();
    let mut free = (0..taken.len()).filter(|&lane| !taken[lane]);
    let lane = |(joint, at_child): (&rig::Joint, bool)| {
        if at_child { joint.child } else { free.next().expect("there is a lane for every joint") }
    };
    rig.joints.iter().zip(at_child).map(lane).collect()
}

/// Whether some joint is not in its child's lane, because that body has more than one parent.
pub(crate) fn has_loops(rig: &Rig) -> bool {
    rig.joints.iter().zip(joint_lanes(rig)).any(|(joint, lane)| joint.child != lane)
}

pub(super) fn scales_masses(joint: &rig::Joint) -> bool {
    joint.parent_dominates || joint.mass_scale != [1.0; 2] || joint.inertia_scale != [1.0; 2]
}

/// Whether its joints can be closed by moving whole limbs, each by its real mass.
fn is_free_tree(rig: &Rig) -> bool {
    let parent_of =
        |&body: &usize| rig.joints.iter().find(|joint| joint.child == body).map(|joint| joint.parent);
    let has_root = |body: usize| std::iter::successors(Some(body), parent_of).nth(rig.bodies.len()).is_none();
    !has_loops(rig)
        && (0..rig.bodies.len()).all(has_root)
        && !rig.bodies.iter().any(is_held_fast)
        && !rig.joints.iter().any(scales_masses)
}

pub(crate) fn pack_templates(rig: &Rig, geometry: &mut GeometryRows) -> Vec<Template> {
    let [low, high] = rig.bounds();
    let common = Template {
        body_count: rig.bodies.len() as u32,
        lane_count: lane_count(rig) as u32,
        rig_size: (high - low).max_element(),
        sweeps: sweeps(rig),
        ..empty_template()
    };
    let mut templates: Vec<Template> =
        (0..common.lane_count).map(|index| Template { index, ..common }).collect();
    for (index, (template, body)) in templates.iter_mut().zip(&rig.bodies).enumerate() {
        let (frame, rest) = (body.mass_frame(), body.rest * body.mass_frame());
        template.linear_damping = body.linear_damping;
        template.angular_damping = body.angular_damping;
        template.rolling_damping = body.rolling_damping;
        template.mass_share = body.mass / rig.mass();
        template.inverse_mass = if body.pinned { 0.0 } else { body.mass.recip() };
        template.damage_multiplier = body.damage_multiplier;
        template.sleep_threshold = body.sleep_threshold;
        (template.frame_position, template.frame_rotation) = (frame.position, frame.rotation);
        (template.rest_position, template.rest_rotation) = (rest.position, rest.rotation);
        template.flags = match body.simulate {
            true => COLLIDES,
            false if rig.joints.iter().any(|joint| joint.child == index) => 0,
            false => ALWAYS_CONTROLLED,
        };
        template.control = control_template(rig, index);
        if is_held_fast(body) {
            template.hold_mass_scale = (HELD_SHARE / template.mass_share).max(1.0);
        }
    }
    add_shapes(&mut templates, rig, geometry);

    let jointed = rig.joints.iter().filter(|joint| !joint.collide).map(|joint| [joint.parent, joint.child]);
    let themselves = (0..rig.bodies.len()).map(|body| [body, body]);
    for [a, b] in jointed.chain(themselves).chain(rig.exclusions.iter().copied()) {
        templates[a].excluded[b / 32] |= 1 << (b % 32);
        templates[b].excluded[a / 32] |= 1 << (a % 32);
    }

    let (colours, is_free_tree, lanes) = (colour_joints(rig), is_free_tree(rig), joint_lanes(rig));
    for ((joint, &lane), &colour) in rig.joints.iter().zip(&lanes).zip(&colours) {
        let spanned = rig.joint_after(joint).filter(|_| joint.tendon.is_on());
        let is_twin = |other: &rig::Joint| {
            other.parent == joint.parent && other.child != joint.child && other.tendon.is_on()
        };
        let twin = rig.joints.iter().position(is_twin).filter(|_| joint.tendon.is_on());
        let [tendon_lane, twin_lane] =
            [spanned, twin].map(|other| other.map_or(NONE, |other| lanes[other] as u32));
        let mut packed = JointTemplate { colour, tendon_lane, twin_lane, ..joint_template(rig, joint) };
        if is_free_tree && joint.settings.projection.is_some() && joint.settings.linear == [Motion::Locked; 3]
        {
            packed.flags |= CLOSES;
        }
        // A child needs no list to find a joint that is in its own lane.
        let ends = [joint.parent, joint.child].into_iter().take(if lane == joint.child { 1 } else { 2 });
        for (side, body) in ends.enumerate() {
            packed.next_end[side] =
                std::mem::replace(&mut templates[body].first_end, (2 * lane + side) as u32);
        }
        templates[lane].joint = packed;
    }
    add_segments(&mut templates, rig);
    templates
}

fn add_segments(templates: &mut [Template], rig: &Rig) {
    if rig.joints.is_empty() {
        return;
    }
    let Segments { kinds, limbs, loads, thighs, leg_share } = Segments::of(rig);
    for (body, template) in templates.iter_mut().enumerate().take(kinds.len()) {
        let joint = &template.joint;
        let is_acceleration = joint.flags & MOTOR_ACCELERATES != 0;
        let stiffness =
            joint.motor_stiffness * if is_acceleration { joint.limb_inertia.max_element() } else { 1.0 };
        template.tone = if stiffness > 0.0 { loads[body] / stiffness } else { 0.0 };
        template.leg_share = leg_share;
        (template.segment, template.limb) = (kinds[body] as u32, limbs[body] as u32);
    }
    for (thigh, side) in thighs.into_iter().flatten().zip([LEFT_THIGH, RIGHT_THIGH]) {
        templates[thigh].flags |= side;
    }
}

/// Gives each joint the lowest colour that neither of its bodies has yet.
fn colour_joints(rig: &Rig) -> Vec<u32> {
    let mut used: Vec<Vec<u32>> = vec![Vec::new(); rig.bodies.len()];
    let colour = |joint: &rig::Joint| {
        let is_free =
            |colour: &u32| !used[joint.parent].contains(colour) && !used[joint.child].contains(colour);
        let colour = (0..NONE).find(is_free).expect("there are more colours than joints");
        used[joint.parent].push(colour);
        used[joint.child].push(colour);
        colour
    };
    rig.joints.iter().map(colour).collect()
}
