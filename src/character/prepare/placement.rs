//! Stands a character upright at the origin, and finds the way that it faces.
//!
//! A file's rest pose and its clips need not agree on where the ground is. So the clips decide how the whole is moved,
//! and the rest pose alone is then moved to match.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};

use super::standing::Standing;
use crate::character::anatomy::Anatomy;
use crate::character::anatomy::limb::angle;
use crate::character::anatomy::names::Kind;
use crate::character::anatomy::tree::Tree;
use crate::character::{Character, Clip, Transform};
use crate::geometry::Pose;

/// A trunk within this many radians of an axis stands along it.
const UPRIGHT: f32 = 0.6;
/// A heading within this many radians of an axis is along it; the rest is a stance that is not square.
const SQUARE: f32 = 0.2;
/// As fractions of its height: a point this near the hips, and the soles, is one that a character was made to stand on.
const UNDERFOOT: Vec3 = Vec3::new(0.15, 0.1, 0.15);
/// A creature faces the way of its head, if that is this fraction of its size from its middle.
const HEAD_LEAD: f32 = 0.15;
/// A capture that starts within this many radians of facing forward is left so.
const CAPTURE_HEADING: f32 = 0.35;
/// The clips that are looked at, and the poses of each.
const MAX_CLIPS: usize = 64;
const POSES: usize = 9;

pub(super) fn place(character: &mut Character, standing: Option<Standing>) {
    let Some(standing) = standing else {
        return place_creature(character);
    };
    let turn = turn_of_clips(character, &standing);
    let turned = |turn: Quat, bones: Vec<Affine3A>| -> Vec<Affine3A> {
        bones.into_iter().map(|bone| Affine3A::from_quat(turn) * bone).collect()
    };
    let rest = turned(standing.turn, character.skeleton.rest_in_model_space());
    let ground = ground_under(character, &standing.tree, standing.hips_in(&rest));

    let ankle_height = standing.ankle_height_in(&rest) - ground.y;
    let ground_of = |clip: &Clip| {
        let poses: Vec<Vec<Affine3A>> = poses_of(character, clip).map(|pose| turned(turn, pose)).collect();
        let lowest = poses.iter().map(|pose| standing.ankle_height_in(pose)).fold(f32::MAX, f32::min);
        standing.hips_in(&poses[0]).with_y(lowest - ankle_height)
    };
    let seen = median(clips_of(character).map(ground_of).collect()).unwrap_or(ground);
    let level = |part: Vec3| part.with_y(0.0).length();
    let across = if level(seen - ground) <= level(seen) { ground } else { Vec3::ZERO };
    let shift = across.with_y(if (seen.y - ground.y).abs() <= seen.y.abs() { ground.y } else { 0.0 });

    let (whole, at_rest) = (Pose::new(-shift, turn), Pose::new(-ground, standing.turn));
    character.move_by(whole);
    if at_rest != whole {
        let correction = at_rest * whole.inverse();
        let corrected = |bone: &crate::character::Bone| match bone.parent {
            Some(_) => bone.rest,
            None => bone.rest.moved(correction),
        };
        character.set_rest_pose(&character.skeleton.bones.iter().map(corrected).collect::<Vec<Transform>>());
    }
    character.forward = Some(facing(character, &standing));
}

/// Where it stands is left to a scene, which puts its lowest collider on the ground.
pub(super) fn place_imported(character: &mut Character, turn: Quat, standing: Option<&Standing>) -> Pose {
    let rest = character.skeleton.rest_in_model_space();
    let origins = rest.iter().map(|bone| turn * Vec3::from(bone.translation));
    let [low, high] = crate::character::markers::bounds(origins);
    let middle = standing.map_or(low.midpoint(high), |standing| turn * standing.hips_in(&rest)).with_y(0.0);
    let is_far = middle.length() > low.distance(high).max(1.0);
    let placement = Pose::new(if is_far { -middle } else { Vec3::ZERO }, turn);
    character.move_by(placement);
    character.forward =
        standing.map(|standing| squared(standing.humanoid.forward, SQUARE)).or(character.forward);
    placement
}

fn clips_of(character: &Character) -> impl Iterator<Item = &Clip> {
    character.clips.iter().filter(|clip| !clip.channels.is_empty()).take(MAX_CLIPS)
}

/// In model space, from its start to its end.
fn poses_of(character: &Character, clip: &Clip) -> impl Iterator<Item = Vec<Affine3A>> {
    let (skeleton, interval) = (&character.skeleton, clip.duration() / (POSES - 1) as f32);
    (0..POSES).map(move |index| skeleton.to_model_space(&clip.sample(skeleton, index as f32 * interval)))
}

fn median(points: Vec<Vec3>) -> Option<Vec3> {
    let along = |axis: usize| {
        let mut values: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied()
    };
    Some(Vec3::new(along(0)?, along(1)?, along(2)?))
}

/// The turn that stands the clips up. They may be upright already, or meant to lie on the ground.
fn turn_of_clips(character: &Character, standing: &Standing) -> Quat {
    if standing.turn == Quat::IDENTITY {
        return Quat::IDENTITY;
    }
    let (up, height) = (standing.turn.inverse() * Vec3::Y, standing.height());
    let vote = |pose: Vec<Affine3A>| -> i32 {
        let (hips, trunk) = (standing.hips_in(&pose), standing.trunk_in(&pose));
        let is_lying = hips.dot(up).abs() < 0.2 * height && (0.03..0.5).contains(&(hips.y / height));
        let is_along = |axis: Vec3| angle(trunk, axis) < UPRIGHT;
        i32::from(is_along(up) && !is_lying) - i32::from(is_along(Vec3::Y) || is_along(up) && is_lying)
    };
    // A fall ends lying down, so only the starts count.
    let votes: i32 = clips_of(character).filter_map(|clip| poses_of(character, clip).next()).map(vote).sum();
    if votes >= 0 { standing.turn } else { Quat::IDENTITY }
}

/// The origin of a root bone, of an armature or of the file, if the character stands on one; or else under `middle`.
fn ground_under(character: &Character, tree: &Tree, middle: Vec3) -> Vec3 {
    let (stance, reach) = (middle.with_y(tree.floor), UNDERFOOT * tree.height);
    let above = character.skeleton.path_to_root(tree.root).skip(1).map(|bone| tree.nodes[bone].origin);
    let origins: Vec<Vec3> = above.chain([Vec3::ZERO]).collect();
    let across = origins.iter().find(|&&origin| (origin - stance).with_y(0.0).length() < reach.x);
    let level = origins.iter().find(|origin| (origin.y - stance.y).abs() < reach.y);
    let ground = across.unwrap_or(&stance).with_y(level.unwrap_or(&stance).y);
    // Rounding, and the small offsets of root bones, are no reason to change a file's numbers.
    Vec3::select(ground.abs().cmplt(0.02 * reach), Vec3::ZERO, ground)
}

/// A VRM's roles say which side is which. A skeleton with no skin may have been saved in mid turn.
fn facing(character: &Character, standing: &Standing) -> Vec3 {
    let (forward, left_thigh) = (standing.humanoid.forward, standing.humanoid.legs[0].upper);
    let is_reversed = character.skeleton.bones[left_thigh].humanoid.as_deref() == Some("rightUpperLeg");
    let tolerance = if character.rests_in_a_frame() { FRAC_PI_2 } else { SQUARE };
    squared(if is_reversed { -forward } else { forward }, tolerance)
}

fn squared(way: Vec3, tolerance: f32) -> Vec3 {
    let axes = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X];
    let nearest = axes.into_iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    nearest.filter(|&axis| angle(axis, way) < tolerance).unwrap_or(way)
}

/// Nothing tells which way up a creature is.
fn place_creature(character: &mut Character) {
    let Some(Anatomy { tree, has_skin: true, .. }) = Anatomy::at_rest(character) else { return };
    let middle = tree.nodes[tree.root].subtree_moments.centre();
    let head = tree.subtree(tree.root).into_iter().find(|&bone| tree.nodes[bone].hint.kind == Kind::Head);
    let lead = head.map(|head| (tree.nodes[head].subtree_moments.centre() - middle).with_y(0.0));
    let forward = lead.filter(|lead| lead.length() > HEAD_LEAD * tree.size);
    character.forward = character.forward.or(forward.map(|lead| squared(lead.normalize(), 2.0 * SQUARE)));

    let is_under = |origin: Vec3| (origin - middle).with_y(0.0).length() < tree.size;
    let starts_away = |clip: &Clip| {
        poses_of(character, clip)
            .take(1)
            .any(|pose| pose[tree.root].translation.with_y(0.0).length() > tree.size)
    };
    if !is_under(Vec3::ZERO) && clips_of(character).all(starts_away) {
        let above = character.skeleton.path_to_root(tree.root).skip(1).map(|bone| tree.nodes[bone].origin);
        let ground = above.chain([middle]).find(|&origin| is_under(origin)).unwrap_or(middle);
        character.move_by(Pose::at(-ground.with_y(if tree.is_near_ground(ground.y) {
            ground.y
        } else {
            0.0
        })));
    }
}

pub(super) fn start_clips_at_origin(character: &mut Character) {
    let Some((standing, forward)) = Standing::at_rest(character).zip(character.forward) else { return };
    let skeleton = &character.skeleton;
    for clip in &mut character.clips {
        let start = skeleton.to_model_space(&clip.sample(skeleton, 0.0));
        let [left, right] = standing.humanoid.legs.map(|leg| Vec3::from(start[leg.upper].translation));
        let faced = (left - right).cross(Vec3::Y);
        let heading = faced.cross(forward).y.atan2(faced.dot(forward));
        let turn = Quat::from_rotation_y(if heading.abs() > CAPTURE_HEADING { heading } else { 0.0 });
        let place = standing.hips_in(&start).with_y(0.0);
        let is_away = place.length() > UNDERFOOT.x * standing.height();
        let back = Pose::new(if is_away { turn * -place } else { Vec3::ZERO }, turn);
        let of_roots =
            clip.channels.iter_mut().filter(|channel| skeleton.bones[channel.bone].parent.is_none());
        of_roots.for_each(|channel| channel.move_by(back));
    }
}
