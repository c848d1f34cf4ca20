//! BVH files, as clips and as skeletons.

use std::fmt::Write;

use throng::character::Character;
use throng::glam::{EulerRot, Quat, Vec3};
use throng::rig::{FitOptions, Rig};

use super::export::{seen, with_full_clips};
use super::{at_rest, posed};
use crate::kit::{assert_all_near, assert_input_error, assert_near, corpus};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dialect {
    /// In its own unit, with a T-pose for a first frame, and walking elsewhere.
    Cmu,
    /// In centimetres, with a prefix on every name and a position for every joint.
    Mixamo,
    /// Each bone lies along its own X, so that the offsets make no pose.
    Lafan,
}

/// The mannequin's walk, 20 times a second.
fn walk_as(dialect: Dialect) -> String {
    let character = with_full_clips(&Character::mannequin(), &["walk"]);
    let (bones, clip, rest) = (&character.skeleton.bones, &character.clips[0], at_rest(&character));
    let unit = if dialect == Dialect::Cmu { 1.0 / 0.056_444 } else { 100.0 };
    let children = |bone: usize| (0..bones.len()).filter(move |&child| bones[child].parent == Some(bone));
    let axes = |bone: usize| match children(bone).next().filter(|_| dialect == Dialect::Lafan) {
        Some(child) => Quat::from_rotation_arc(
            Vec3::X,
            (rest[child].translation - rest[bone].translation).normalize().into(),
        ),
        None => Quat::IDENTITY,
    };
    let elsewhere = Quat::from_rotation_y(if dialect == Dialect::Cmu { 2.0 } else { 0.0 });
    let local = |model: &[throng::glam::Affine3A], bone: usize| {
        let turn = |bone: usize| {
            Quat::from_mat3a(&(model[bone].matrix3 * rest[bone].matrix3.inverse())) * axes(bone)
        };
        let (turned, place) = (turn(bone), Vec3::from(model[bone].translation));
        match bones[bone].parent {
            Some(parent) => (
                turn(parent).inverse() * (place - Vec3::from(model[parent].translation)),
                turn(parent).inverse() * turned,
            ),
            None => (elsewhere * place + elsewhere.y * Vec3::X * 3.0, elsewhere * turned),
        }
    };
    let has_position = |bone: usize| bone == 0 || dialect == Dialect::Mixamo;

    let (mut text, mut order, mut stack) = ("HIERARCHY\r\n".to_owned(), Vec::new(), vec![Some(0)]);
    while let Some(next) = stack.pop() {
        let Some(bone) = next else {
            text += "}\n";
            continue;
        };
        let [x, y, z] = if bone == 0 { [0.0; 3] } else { (local(&rest, bone).0 * unit).to_array() };
        let (kind, prefix) =
            (["JOINT", "ROOT"][usize::from(bone == 0)], ["", "mixamorig:"][usize::from(has_position(1))]);
        let channels = if has_position(bone) { "6 Xposition Yposition Zposition" } else { "3" };
        let name = &bones[bone].name;
        writeln!(text, "{kind} {prefix}{name}\n{{\n\tOFFSET {x} {y} {z}\n\tCHANNELS {channels} Zrotation Xrotation Yrotation").unwrap();
        text += if children(bone).next().is_none() { "End Site\n{\nOFFSET 0 1 0\n}\n" } else { "" };
        order.push(bone);
        stack.extend([None].into_iter().chain(children(bone).rev().map(Some)));
    }
    let times = &clip.channels[0].times;
    let mut frames: Vec<_> = times.iter().map(|&time| posed(&character, clip, time)).collect();
    if dialect == Dialect::Cmu {
        frames.insert(
            0,
            rest.iter().map(|&bone| throng::glam::Affine3A::from_quat(elsewhere.inverse()) * bone).collect(),
        );
    }
    writeln!(text, "MOTION\nFrames:\t{}\nFrame Time: {}", frames.len(), times[1]).unwrap();
    for frame in &frames {
        for &bone in &order {
            let (position, rotation) = local(frame, bone);
            let angles = Vec3::from(rotation.to_euler(EulerRot::ZXY)).map(f32::to_degrees);
            let parts = [position * unit, angles].into_iter().skip(usize::from(!has_position(bone)));
            parts.flat_map(|part| part.to_array()).for_each(|number| write!(text, "{number} ").unwrap());
        }
        text += "\n";
    }
    text
}

fn load(text: &str) -> throng::Result<Character> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("walk.BVH"), text).unwrap();
    Character::load(folder.path().join("walk.BVH"))
}

#[test]
fn each_dialect_plays_on_a_character_and_is_a_skeleton_to_rig() {
    let original = Character::mannequin();
    for dialect in [Dialect::Cmu, Dialect::Mixamo, Dialect::Lafan] {
        println!("{dialect:?}");
        let capture = load(&walk_as(dialect)).unwrap();
        assert!(Rig::fit(&capture, &FitOptions::default()).unwrap().bodies.len() >= 15);
        let mut character = with_full_clips(&original, &[]);
        character.add_clips(&capture, "walk").unwrap();
        for time in [0.0, 0.3, 0.7] {
            assert_all_near(&seen(&character, "walk", time), &seen(&original, "walk", time), 0.09);
        }
    }
}

const SMALL: &str = include_str!("../formats/samples/arm.bvh");

#[test]
fn rotations_are_intrinsic_in_the_order_of_their_channels() {
    let character = load(SMALL).unwrap();
    assert_eq!((&*character.skeleton.bones[0].name, character.clips[0].duration()), ("upper arm", 0.5));
    // Y takes X to -Z, X takes that to Y, and Z takes that to -X.
    assert_near(
        Vec3::from(posed(&character, &character.clips[0], 0.5)[1].translation),
        Vec3::new(-1.0, 2.0, 0.0),
        1e-5,
    );
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (old, new, message) in [
        ("Frames: 2", "Frames: 3", "line 16: ends after 2 of its 3 frames"),
        ("Frames: 2", "Frames: 1", "line 16: is after the last of its 1 frames"),
        ("Frames: 2", "Frames: 4000000000", "line 13: the number of frames"),
        ("2 90 90 90", "2 90 90", "line 16: has 3 numbers, and the joints have 4 channels"),
        ("2 90 90 90", "2 90 NaN 90", "line 16: `NaN` is not a finite number"),
        ("OFFSET 1 0 0", "OFFSET 1,5 0 0", "line 8: `1,5` has a comma"),
        ("Zrotation", "Zrotatoin", "zrotation"),
        ("}\nMOTION", "MOTION", "line 11: has `MOTION` where"),
        ("Time: .5", "Time: 0", "line 14: the frame time"),
        ("HIERARCHY", "<html>", "line 1: has `<html>` where HIERARCHY should be"),
    ] {
        assert_input_error(load(&SMALL.replace(old, new)), message);
    }
    (0..SMALL.len() - 3).for_each(|length| assert!(load(&SMALL[..length]).is_err(), "{length}"));
}

#[test]
#[ignore = "needs the corpus"]
fn a_capture_of_cmus_starts_on_the_ground_at_the_origin() {
    let mut character = Character::mannequin();
    character.add_clip_files([corpus("bvh/cmu_01_03.bvh")]).unwrap();
    let bones = seen(&character, "cmu_01_03", 0.0);
    let bone = |name: &str| bones[character.skeleton.bone_index(name).unwrap()];
    assert_near(bone("hips"), Vec3::Y * 0.97, 0.12);
    assert!(
        bone("toe_l").y.min(bone("toe_r").y).abs() < 0.08 && bone("thigh_l").x > bone("thigh_r").x + 0.15,
        "{bones:?}"
    );
    assert!(bone("hand_l").y < 1.2, "the T-pose is no part of it");
}
