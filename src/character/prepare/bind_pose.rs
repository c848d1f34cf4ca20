//! The pose that a skin was bound in. A file's nodes hold whatever pose was showing when it was saved.

use std::cmp::Reverse;

use glam::{Affine3A, Quat};

use super::standing::Standing;
use crate::character::{Character, Mesh, Property, Transform};

/// A bone that has turned by more radians than this from its bind pose has been posed.
const POSED: f32 = 0.02;
/// Lengths and scales that differ by this fraction are not those of one skeleton.
const MISFIT: f32 = 0.03;
/// A guess at the top joint's bind pose must be within this many radians of a pose that it is seen in.
const FARTHEST_GUESS: f32 = 1.2;
/// The largest skins say all that the rest would.
const MAX_SKINS: usize = 64;

/// Puts a humanoid that was saved in another pose into its bind pose, and returns its anatomy there.
pub(super) fn take_bind_pose(character: &mut Character) -> Option<Standing> {
    let mut skins: Vec<&Mesh> = character.meshes.iter().filter(|mesh| !mesh.rigid).collect();
    skins.sort_by_key(|mesh| Reverse(mesh.bindings.len()));
    skins.truncate(MAX_SKINS);
    let mut pose = character.skeleton.rest_pose();
    let relations = relations(character, &skins);
    for &(bone, inverse_bind) in &skins.first()?.bindings {
        if relations[bone].is_none() {
            pose[bone] = top_joint(character, bone, inverse_bind).unwrap_or(pose[bone]);
        }
    }
    if !bind_joints(character, &relations, &mut pose) {
        return None;
    }
    let standing = Standing::of(character, &character.skeleton.to_model_space(&pose))?;
    character.set_rest_pose(&pose);
    Some(standing)
}

/// For each bone, the nearest joint above it in a skin, and its bind pose in that joint's frame.
fn relations(character: &Character, skins: &[&Mesh]) -> Vec<Option<(usize, Affine3A)>> {
    let bones = &character.skeleton.bones;
    let mut relations: Vec<Option<(usize, Affine3A)>> = vec![None; bones.len()];
    for skin in skins {
        let mut nearest: Vec<Option<(usize, Affine3A)>> = vec![None; bones.len()];
        skin.bindings.iter().for_each(|&binding| nearest[binding.0] = Some(binding));
        for (index, parent) in bones.iter().enumerate().filter_map(|(at, bone)| Some((at, bone.parent?))) {
            if let Some(((_, own), (above, theirs))) = nearest[index].zip(nearest[parent]) {
                let relation =
                    Some((above, theirs * own.inverse())).filter(|relation| relation.1.is_finite());
                relations[index] = relations[index].or(relation);
            }
            nearest[index] = nearest[index].or(nearest[parent]);
        }
    }
    relations
}

/// Returns whether that changes the pose of any. A saved scale is kept, and so is a translation that no clip sets: those
/// shape the character.
fn bind_joints(
    character: &Character,
    relations: &[Option<(usize, Affine3A)>],
    pose: &mut [Transform],
) -> bool {
    let mut is_slid = vec![false; pose.len()];
    for channel in character.clips.iter().flat_map(|clip| &clip.channels) {
        is_slid[channel.bone] |= channel.property == Property::Translation;
    }
    let (mut model, mut is_posed, mut votes): (Vec<Affine3A>, bool, i32) = (Vec::new(), false, 0);
    for (index, bone) in character.skeleton.bones.iter().enumerate() {
        let above = bone.parent.map_or(Affine3A::IDENTITY, |parent| model[parent]);
        let local = relations[index].map(|(joint, relation)| above.inverse() * model[joint] * relation);
        if let Some(local) = local.filter(|local| local.is_finite()) {
            let (bound, saved) = (Transform::from_affine_like(local, bone.rest.scale), bone.rest);
            let is_as_long = is_near(bound.translation.length(), saved.translation.length());
            votes += if is_as_long { 1 } else { -1 };
            is_posed |= bound.rotation.angle_between(saved.rotation) > POSED;
            pose[index].rotation = bound.rotation;
            if is_slid[index] && (!is_as_long || is_near(bound.scale.x, saved.scale.x)) {
                pose[index].translation = bound.translation;
            }
        }
        model.push(above * pose[index].to_affine());
    }
    // A skin with no inverse bind matrices has all its joints in one place.
    is_posed && votes > 0
}

/// Exporters differ in which of the nodes above a skeleton its inverse bind matrices allow for, so each is tried.
fn top_joint(character: &Character, bone: usize, inverse_bind: Affine3A) -> Option<Transform> {
    let (skeleton, saved) = (&character.skeleton, character.skeleton.bones[bone].rest);
    let channels =
        character.clips.iter().flat_map(|clip| &clip.channels).filter(|channel| channel.bone == bone);
    let turns = channels.filter(|channel| channel.property == Property::Rotation);
    let ends = turns.flat_map(|channel| [0.0, f32::MAX].map(|time| channel.sample(time)));
    let seen: Vec<Quat> =
        ends.map(|value| Quat::from_vec4(value).normalize()).chain([saved.rotation]).collect();
    let has_skin = character.meshes.iter().any(|mesh| mesh.weighted_bones().any(|weighted| weighted == bone));
    if !has_skin && seen.iter().all(|turn| turn.angle_between(saved.rotation) < POSED) {
        return None;
    }

    let rest = skeleton.rest_in_model_space();
    let above = skeleton.bones[bone].parent.map_or(Affine3A::IDENTITY, |parent| rest[parent]);
    let file = Affine3A::from_scale(glam::Vec3::splat(character.unit_scale));
    let spaces = [file].into_iter().chain(skeleton.path_to_root(bone).skip(1).map(|node| rest[node]));
    let guesses: Vec<Transform> = spaces
        .map(|space| {
            Transform::from_affine_like(above.inverse() * space * inverse_bind.inverse(), saved.scale)
        })
        .filter(|guess| guess.translation.is_finite() && is_near(guess.scale.x, saved.scale.x))
        .map(|guess| Transform { scale: saved.scale, ..guess })
        .collect();
    let turn =
        |guess: &Transform| seen.iter().map(|seen| seen.angle_between(guess.rotation)).fold(9.0, f32::min);
    let shift = |guess: &Transform| guess.translation.distance(saved.translation);
    let least = guesses.iter().map(turn).reduce(f32::min)?;
    let all_agree = guesses.iter().all(|guess| guess.rotation.angle_between(guesses[0].rotation) < POSED);
    let best = guesses
        .iter()
        .filter(|guess| turn(guess) < least + POSED)
        .min_by(|a, b| shift(a).total_cmp(&shift(b)));
    best.copied().filter(|_| all_agree && seen.len() > 1 || least < FARTHEST_GUESS)
}

fn is_near(a: f32, b: f32) -> bool {
    (a - b).abs() <= MISFIT * a.abs().max(b.abs()) + 1e-6
}
