//! Problems that a character's bones cause for its rig.

use glam::{Affine3A, Vec3};

use super::{Problem, ProblemKind};
use crate::character::{Character, Clip, Interpolation, Property};
use crate::error::nearest_name;
use crate::rig::Rig;
use crate::rig::fit::authored::Authored;

/// Scales that differ by less than this share are the same to the eye.
const SCALE_SLACK: f32 = 0.02;
/// Degrees. Near a quarter turn about Y, a turn about X is a turn about Z.
const GIMBAL_FROM: f32 = 80.0;

pub(super) fn find(rig: &Rig, character: &Character) -> Vec<Problem> {
    let skeleton = &character.skeleton;
    let bones: Vec<Option<usize>> =
        rig.bodies.iter().map(|body| skeleton.bone_index(&body.bone).ok()).collect();
    let rest = skeleton.rest_in_model_space();
    let authored = Authored::of(character).unwrap_or_default();
    let mut problems: Vec<Problem> = Vec::new();
    for (body, &bone) in bones.iter().enumerate() {
        let mut add = |kind: ProblemKind, message: Option<String>| {
            problems.extend(message.map(|message| Problem::of_bodies(rig, kind, &[body], message)));
        };
        let Some(bone) = bone else {
            add(ProblemKind::MissingBone, Some(missing(character, &rig.bodies[body].bone)));
            continue;
        };
        let above = rig.joints.iter().find(|joint| joint.child == body).and_then(|joint| bones[joint.parent]);
        add(ProblemKind::ScaledBone, scaled(character, &rest, bone, above));
        add(ProblemKind::GimbalLimit, authored.get(bone).and_then(Authored::y_range).and_then(gimbal));
    }
    for (index, joint) in rig.joints.iter().enumerate() {
        let is_first = rig.joints.iter().position(|other| other.child == joint.child) == Some(index);
        let found = bones[joint.parent].zip(bones[joint.child]).filter(|_| is_first);
        let message = found.and_then(|(parent, child)| misplaced(character, parent, child));
        problems
            .extend(message.map(|message| Problem::of_joint(rig, ProblemKind::Hierarchy, index, message)));
    }
    problems
}

fn missing(character: &Character, name: &str) -> String {
    let near = nearest_name(name, character.skeleton.bones.iter().map(|bone| bone.name.as_str()));
    let hint = near.map(|near| format!(" (is it now `{near}`?)")).unwrap_or_default();
    format!("the character has no bone of this name{hint}; rename the body or the bone, or fit the rig again")
}

/// `above` is the bone of the body that it is jointed to.
fn scaled(character: &Character, rest: &[Affine3A], bone: usize, above: Option<usize>) -> Option<String> {
    const CURE: &str = "apply the scale in the modelling tool";
    let scale_of =
        |bone: usize| Vec3::from(Vec3::AXES.map(|axis| rest[bone].transform_vector3(axis).length()));
    let differ = |a: f32, b: f32| (a - b).abs() > SCALE_SLACK * a.abs().max(b.abs());
    let scale = scale_of(bone);
    if differ(scale.min_element(), scale.max_element()) {
        let [x, y, z] = (scale / scale.min_element()).to_array();
        return Some(format!(
            "its bone is scaled unevenly ({x:.2}, {y:.2}, {z:.2}), so the bones below it shear as they turn, \
             which bodies cannot; {CURE}"
        ));
    }
    let is_mirrored = |bone: usize| rest[bone].matrix3.determinant() < 0.0;
    if is_mirrored(bone) && !above.is_some_and(is_mirrored) {
        return Some(format!(
            "its bone is mirrored, so its own axes turn the other way than its joint's; {CURE}"
        ));
    }
    if let Some(above) = above.filter(|&above| differ(scale.x, scale_of(above).max_element())) {
        return Some(format!(
            "its bone is scaled {:.2} times as much as `{}`, so the rig will not fit a character without that \
             scale; {CURE}",
            scale.x / scale_of(above).max_element(),
            character.skeleton.bones[above].name
        ));
    }
    let at_rest = character.skeleton.bones[bone].rest.scale;
    let scales = |clip: &&Clip| {
        let channels = clip.channels.iter().filter(|own| own.bone == bone && own.property == Property::Scale);
        channels.into_iter().any(|channel| {
            let stride = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
            let mut keys = channel.values.iter().skip(stride / 2).step_by(stride);
            keys.any(|key| (0..3).any(|axis| differ(key[axis], at_rest[axis])))
        })
    };
    let clip = &character.clips.iter().find(scales)?.name;
    Some(format!("clip `{clip}` scales its bone, and its collider keeps its size; take the scale keys out"))
}

fn gimbal([min, max]: [f32; 2]) -> Option<String> {
    (min.abs().max(max.abs()) >= GIMBAL_FROM).then(|| {
        format!(
            "its authored limit about Y is {min}° to {max}°, and near 90° the X and Z axes of Euler angles line \
             up, so the limit may not be what the modelling tool shows; turn its ParentFrame node so that the \
             range is centred, or so that the widest range is about X or Z"
        )
    })
}

/// Either bone may be the upper one, since a rig's root need not be its skeleton's.
fn misplaced(character: &Character, parent: usize, child: usize) -> Option<String> {
    let bones = &character.skeleton.bones;
    let carries = |upper: usize, lower: usize| {
        std::iter::successors(Some(lower), |&bone| bones[bone].parent).any(|bone| bone == upper)
    };
    (!carries(parent, child) && !carries(child, parent)).then(|| {
        let holder = bones[child].parent.map_or("nothing".into(), |holder| format!("`{}`", bones[holder].name));
        let above = &bones[parent].name;
        format!(
            "it is jointed to `{above}`, but in the skeleton it hangs from {holder}, so clips and blends can pull \
             the two apart; parent the bone to `{above}` in the modelling tool"
        )
    })
}
