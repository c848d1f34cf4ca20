//! A substitute skin for a skeleton that has no mesh: a tube around each bone.

use std::f32::consts::TAU;

use glam::Vec3;

use super::moments::min_by_cost;
use super::names::{Kind, NameHint};
use super::skin::Sample;
use crate::character::Skeleton;

/// A tube's radius, as a fraction of the longest path from its bone to a tip.
const RADIUS_PER_REACH: f32 = 0.07;
/// The last bone of a chain has no length of its own, and gets this fraction of its parent's.
const TIP_LENGTH: f32 = 0.6;
/// A bone in this lowest fraction of the height, with the skeleton high above it, only carries root motion.
const GROUND_SHARE: f32 = 0.05;
const RINGS: usize = 8;
const RING_POINTS: usize = 6;

pub(crate) fn sample(skeleton: &Skeleton, origins: &[Vec3], hints: &[NameHint]) -> Vec<Sample> {
    let count = origins.len();
    let mut children = vec![Vec::new(); count];
    let (mut reach, mut descendants) = (vec![0.0f32; count], vec![0usize; count]);
    for (bone, parent) in (0..count).rev().filter_map(|bone| Some((bone, skeleton.bones[bone].parent?))) {
        if hints[bone].kind != Kind::Control || !children[bone].is_empty() {
            children[parent].push(bone);
            reach[parent] = reach[parent].max(reach[bone] + origins[bone].distance(origins[parent]));
            descendants[parent] += descendants[bone] + 1;
        }
    }
    let largest = |bones: &[usize]| min_by_cost(bones.iter().copied(), |bone| -(descendants[bone] as f32));
    let roots: Vec<usize> = (0..count).filter(|&bone| skeleton.bones[bone].parent.is_none()).collect();
    let Some(mut root) = largest(&roots) else { return Vec::new() };
    let floor = origins.iter().map(|origin| origin.y).fold(f32::MAX, f32::min);
    while let Some(next) = largest(&children[root]).filter(|&next| descendants[next] > 0) {
        let (step, near) = (origins[next] - origins[root], GROUND_SHARE * reach[root]);
        let on_ground = origins[root].y - floor < near && step.y > 4.0 * near;
        let only_wraps =
            children[root].len() == 1 && (step.length() < 0.01 * near || hints[root].kind == Kind::Root);
        if !(on_ground || only_wraps || (hints[root].kind == Kind::Root && origins[root].y - floor < near)) {
            break;
        }
        root = next;
    }

    let mut samples = Vec::new();
    // A bone that starts where its parent does leaves its tube to the parent, which would otherwise have none.
    let mut stack = vec![(root, root, Vec3::ZERO)];
    while let Some((bone, owner, arriving)) = stack.pop() {
        let start = origins[bone];
        for &child in &children[bone] {
            let span = origins[child] - start;
            add_tube(
                &mut samples,
                owner,
                start,
                span,
                (RADIUS_PER_REACH * reach[bone]).min(0.6 * span.length()),
            );
            let is_on_parent = span.length() < 1e-3 * reach[root];
            stack.push(if is_on_parent { (child, owner, arriving) } else { (child, child, span) });
        }
        if children[bone].is_empty() {
            add_tube(&mut samples, owner, start, TIP_LENGTH * arriving, 0.12 * arriving.length());
        }
    }
    samples
}

fn add_tube(samples: &mut Vec<Sample>, bone: usize, start: Vec3, span: Vec3, radius: f32) {
    let area = TAU * radius * span.length() / (RINGS * RING_POINTS) as f32;
    let Some(axis) = span.try_normalize().filter(|_| area.is_normal()) else { return };
    let (u, v) = axis.any_orthonormal_pair();
    for index in 0..RINGS * RING_POINTS {
        let (sin, cos) = (TAU * index as f32 / RING_POINTS as f32).sin_cos();
        let (normal, along) = (u * cos + v * sin, ((index / RING_POINTS) as f32 + 0.5) / RINGS as f32);
        let weights = [1.0, 0.0, 0.0, 0.0].map(|weight| (bone as u32, weight));
        samples.push(Sample {
            position: start + span * along + normal * radius,
            normal,
            area,
            weights,
            island: 0,
        });
    }
}
