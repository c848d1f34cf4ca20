//! Masses by volume, evened out until the solver can hold them together; inertia and joint friction to match.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::capsule::Capsule;
use super::humanoid::Role;
use super::plan::Part;
use super::tree::Tree;
use crate::geometry::Pose;
use crate::rig::Rig;

/// Per second. Flesh does not roll freely, and a head or a forearm that rocks on would keep a pile awake.
const ANGULAR_DAMPING: f32 = 4.0;
/// Kilograms per cubic metre. Flesh is as dense as water, but capsules are fuller than the bodies that they stand for.
const DENSITY: f32 = 900.0;
/// The most that a body outweighs one jointed to it. At 100, a joint opens by centimetres on impact.
const MASS_RATIO: f32 = 6.0;
/// The most that any body outweighs any other, since it may come to lie on it.
const WHOLE_RATIO: f32 = 40.0;
/// The most that a body is outweighed on two sides at once.
const BRIDGE_RATIO: f32 = 2.0;
/// The most that a body's largest moment of inertia exceeds that of one jointed to it.
const INERTIA_RATIO: f32 = 12.0;
/// Keeps thin limbs inside their twist limits.
const INERTIA_FLOOR: f32 = 0.5;
/// The most that a foot's inertia is raised toward its shin's, so that it does not give way on landing.
const FOOT_INERTIA: f32 = 10.0;
/// A joint's friction as a share of the torque that holds its limb out level: about 0.5 N m at a person's hip.
const FRICTION_SHARE: f32 = 0.011;
const GRAVITY: f32 = 9.81;
/// The points along a capsule, and round each of them, at which its overlap with others is measured.
const VOLUME_POINTS: [usize; 2] = [16, 48];

/// The mass of each part.
pub(super) fn masses(parts: &[Part], capsules: &[Capsule], total: Option<f32>) -> Vec<f32> {
    let mut masses: Vec<f32> = (0..parts.len()).map(|part| DENSITY * own_volume(capsules, part)).collect();
    let total = total.unwrap_or_else(|| masses.iter().sum());
    let lightest = masses.iter().copied().fold(0.0, f32::max) / WHOLE_RATIO;
    masses.iter_mut().for_each(|mass| *mass = mass.max(lightest));
    raise_to(parts, &mut masses, |around| {
        let second = around.get(1).map_or(0.0, |mass| mass / BRIDGE_RATIO);
        second.max(around[0] / MASS_RATIO)
    });
    let scale = total / masses.iter().sum::<f32>();
    masses.into_iter().map(|mass| (mass * scale).max(1e-6)).collect()
}

/// Sets the bodies' inertia and the joints' friction, once the masses are final.
pub(super) fn steady(rig: &mut Rig, tree: &Tree, parts: &[Part], capsules: &[Capsule]) {
    let natural: Vec<f32> = rig.bodies.iter().map(|body| body.inertia().max_element()).collect();
    let mut moments = natural.clone();
    for (index, part) in parts.iter().enumerate() {
        let stands = part.role.is_none()
            && part.is_tip
            && part.in_limb
            && tree.is_near_ground(tree.nodes[part.bone].lowest);
        if let Some(leg) = part.parent.filter(|_| stands || part.role == Some(Role::Foot)) {
            moments[index] = natural[leg].min(FOOT_INERTIA * natural[index]).max(natural[index]);
        }
    }
    raise_to(parts, &mut moments, |around| around[0] / INERTIA_RATIO);
    for (index, body) in rig.bodies.iter_mut().enumerate() {
        body.angular_damping = ANGULAR_DAMPING;
        body.inertia_floor = INERTIA_FLOOR;
        body.inertia_scale = (moments[index] / natural[index]).min(1e6);
    }
    for joint in &mut rig.joints {
        let mut sides = [0.0; 2];
        for (index, capsule) in capsules.iter().enumerate() {
            let beyond =
                std::iter::successors(Some(index), |&at| parts[at].parent).any(|at| at == joint.child);
            let arm = capsule.centre().distance(parts[joint.child].origin).max(capsule.radius);
            sides[usize::from(beyond)] += GRAVITY * rig.bodies[index].mass * arm;
        }
        // The lighter side is the one that moves, and on a snake that is the root's.
        joint.settings.friction = FRICTION_SHARE * f32::min(sides[0], sides[1]);
    }
}

/// Raises each value to the least that its neighbours' values, largest first, allow.
fn raise_to(parts: &[Part], values: &mut [f32], least: impl Fn(&[f32]) -> f32) {
    let mut neighbours = vec![Vec::new(); parts.len()];
    for (child, parent) in parts.iter().enumerate().filter_map(|(child, part)| Some((child, part.parent?))) {
        neighbours[child].push(parent);
        neighbours[parent].push(child);
    }
    // A rise travels at least one joint in a pass.
    for _ in 1..parts.len() {
        for (part, neighbours) in neighbours.iter().enumerate() {
            let mut around: Vec<f32> = neighbours.iter().map(|&other| values[other]).collect();
            around.sort_by(|a, b| b.total_cmp(a));
            values[part] = values[part].max(least(&around));
        }
    }
}

/// A capsule's volume, with what it has in common with others shared out equally.
fn own_volume(capsules: &[Capsule], index: usize) -> f32 {
    let own = &capsules[index];
    let touching: Vec<&Capsule> = (0..capsules.len())
        .filter(|&other| other != index)
        .map(|other| &capsules[other])
        .filter(|other| own.gap(other) < own.radius)
        .collect();
    let (centre, half) = (own.centre(), 0.5 * own.length());
    let toward = touching.iter().map(|other| other.centre() - centre).sum::<Vec3>();
    let frame = Pose::from_axes(
        centre,
        if half > 1.001 * own.radius { own.ends[1] - own.ends[0] } else { Vec3::Y },
        toward,
    );
    let [slices, points] = VOLUME_POINTS;
    let mut volume = 0.0;
    for slice in 0..slices {
        let x = half * ((2 * slice + 1) as f32 / slices as f32 - 1.0);
        let disc = own.radius.powi(2) - (x.abs() - (half - own.radius)).max(0.0).powi(2);
        for point in 0..points {
            // Two rings of equal area.
            let distance = (disc * if point % 2 == 0 { 0.25 } else { 0.75 }).sqrt();
            let (sin, cos) = (TAU * point as f32 / points as f32).sin_cos();
            let place = frame.transform_point(Vec3::new(x, distance * cos, distance * sin));
            let inside = |other: &&Capsule| {
                (0.5 - 2.0 * other.distance(place) / own.radius.min(other.radius)).clamp(0.0, 1.0)
            };
            volume += PI * disc / (1.0 + touching.iter().map(inside).sum::<f32>());
        }
    }
    volume * 2.0 * half / (slices * points) as f32
}
