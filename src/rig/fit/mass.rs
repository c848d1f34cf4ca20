//! Masses by volume, and the inertia that feet need.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::capsule::Capsule;
use super::part::Part;
use crate::character::anatomy::humanoid::Role;
use crate::character::anatomy::tree::Tree;
use crate::geometry::Pose;
use crate::rig::{Body, Rig};

/// Kilograms per cubic metre. Flesh is as dense as water, but capsules are fuller than the bodies that they stand for.
const DENSITY: f32 = 900.0;
/// What people of 1.8 m weigh, in kilograms, from the slightest to the stoutest.
const HUMAN_MASSES: [f32; 2] = [58.0, 96.0];
const HUMAN_HEIGHT: f32 = 1.8;
/// The most of the mass that a head has. A cartoon's would crush the arm that it comes to lie on, and creep.
const HEAD_SHARE: f32 = 0.3;
/// The most that a foot's inertia is raised toward its shin's, so that it does not give way on landing.
const FOOT_INERTIA: f32 = 10.0;
/// The points along a capsule, and around each of them, at which its overlap with others is measured.
const VOLUME_POINTS: [usize; 2] = [16, 48];

/// The mass of one part.
pub(super) fn from_volume(capsules: &[Capsule], part: usize) -> f32 {
    (DENSITY * own_volume(capsules, part)).max(1e-6)
}

/// What the masses by volume are multiplied by, given their sum. Armour and a cartoon's head add volume, but no person
/// weighs so much.
pub(super) fn factor(density: Option<f32>, by_volume: f32, humanoids_height: Option<f32>) -> f32 {
    let as_a_person = humanoids_height.map(|height| {
        let [least, most] = HUMAN_MASSES.map(|mass| mass * (height / HUMAN_HEIGHT).powi(3));
        by_volume.clamp(least, most) / by_volume
    });
    density.map(|density| density / DENSITY).or(as_a_person).unwrap_or(1.0)
}

/// Moves what a humanoid's head has beyond its share to the other bodies.
pub(super) fn lighten_head(bodies: &mut [Body], parts: &[Part]) {
    let Some(head) = parts.iter().position(|part| part.role == Some(Role::Head)) else { return };
    let total: f32 = bodies.iter().map(|body| body.mass).sum();
    let (most, others) = (HEAD_SHARE * total, total - bodies[head].mass);
    if bodies[head].mass > most && others > 0.0 {
        bodies.iter_mut().for_each(|body| body.mass *= (total - most) / others);
        bodies[head].mass = most;
    }
}

/// Balances the masses, except those that were authored.
pub(super) fn balance(rig: &mut Rig, is_given: impl Iterator<Item = bool>) {
    let before: Vec<f32> = rig.bodies.iter().map(|body| body.mass).collect();
    rig.balance_masses();
    let given = rig.bodies.iter_mut().zip(before).zip(is_given).filter(|entry| entry.1);
    given.for_each(|((body, mass), _)| body.mass = mass);
}

pub(super) fn stabilize_feet(rig: &mut Rig, tree: &Tree, parts: &[Part]) {
    let natural: Vec<f32> = rig.bodies.iter().map(|body| body.inertia().max_element()).collect();
    for (index, part) in parts.iter().enumerate() {
        let stands = part.role.is_none()
            && part.is_tip
            && part.in_limb
            && tree.is_near_ground(tree.nodes[part.bone].lowest);
        if let Some(leg) = part.parent.filter(|_| stands || part.role == Some(Role::Foot)) {
            rig.bodies[index].inertia_scale = (natural[leg] / natural[index]).clamp(1.0, FOOT_INERTIA);
        }
    }
}

/// A capsule's volume, with overlaps shared equally among the capsules involved.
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
