//! Clips from other skeletons. The sources are made from the mannequin, so the right motion is known.

use throng::character::{Bone, Channel, Character, Clip, Interpolation, Property, Transform};
use throng::glam::{Affine3A, Quat, Vec3, Vec4};

use crate::character::file::File;
use crate::character::{Random, at_rest, posed};
use crate::kit::assert_all_near;

fn without_clips(mut character: Character) -> Character {
    character.clips.clear();
    character
}

fn mixamo_name(name: &str) -> String {
    let (part, side) = match name.rsplit_once('_') {
        Some((part, "l")) => (part, "Left"),
        Some((part, "r")) => (part, "Right"),
        _ => (name, ""),
    };
    let words = [
        ("hips", "Hips"),
        ("hand", "Hand"),
        ("chest", "Spine1"),
        ("upper_arm", "Arm"),
        ("forearm", "ForeArm"),
        ("thigh", "UpLeg"),
        ("shin", "Leg"),
        ("toe", "ToeBase"),
    ];
    format!("mixamorig:{side}{}", words.iter().find(|word| word.0 == part).map_or(part, |word| word.1))
}

/// The mannequin's skeleton with no roles, resting in `pose`, moved by `model`, in centimetres under a Z-up
/// root, and with each bone's axes turned at random. With `mirrored`, those of every third are left-handed.
fn stranger(pose: &[Transform], model: Affine3A, rename: fn(&str) -> String, mirrored: bool) -> Character {
    let skeleton = Character::mannequin().skeleton;
    let root = Transform {
        rotation: Quat::from_rotation_x(1.57),
        scale: Vec3::splat(0.01),
        translation: Vec3::ZERO,
    };
    let (mut stranger, mut frames, mut random) = (Character::default(), vec![root.to_affine()], Random(7));
    stranger.skeleton.bones.push(Bone::new("Armature", None, root));
    for (index, (bone, frame)) in skeleton.bones.iter().zip(skeleton.to_model_space(pose)).enumerate() {
        let axes = Quat::from_scaled_axis(Vec3::from([0; 3].map(|_| random.below(600) as f32 / 100.0)));
        let scale = Vec3::splat(0.01).with_y(if mirrored && index % 3 == 0 { -0.01 } else { 0.01 });
        frames.push(model * frame * Affine3A::from_scale_rotation_translation(scale, axes, Vec3::ZERO));
        let parent = bone.parent.map_or(0, |parent| parent + 1);
        let (scale, rotation, translation) =
            (frames[parent].inverse() * frames[index + 1]).to_scale_rotation_translation();
        stranger.skeleton.bones.push(Bone::new(
            rename(&bone.name),
            Some(parent),
            Transform { translation, rotation, scale },
        ));
    }
    stranger
}

fn t_pose(mannequin: &Character) -> Vec<Transform> {
    let mut pose = mannequin.skeleton.rest_pose();
    for (name, degrees) in [("upper_arm_l", 90.0_f32), ("upper_arm_r", -90.0)] {
        pose[mannequin.skeleton.bone_index(name).unwrap()].rotation =
            Quat::from_rotation_z(degrees.to_radians());
    }
    pose
}

fn joints(character: &Character, clip: &Clip, time: f32) -> Vec<Vec3> {
    posed(character, clip, time).iter().map(|bone| bone.translation.into()).collect()
}

/// Between the keys too.
fn times(clip: &Clip) -> impl Iterator<Item = f32> {
    (0..=7).map(|sample| clip.duration() * sample as f32 / 7.0)
}

#[test]
fn clips_survive_other_units_axes_names_pose_facing_and_size() {
    let mannequin = Character::mannequin();
    let renames: [fn(&str) -> String; 4] = [
        mixamo_name,
        |name| {
            format!(
                "DEF-{}",
                name.replace("_l", ".L")
                    .replace("_r", ".R")
                    .replace("chest", "spine.002")
                    .replace("hips", "spine.000")
            )
        },
        |name| format!("Armature|{}", name.to_uppercase()),
        |name| {
            format!(
                "Bip01 {}",
                name.replace("hips", "Pelvis").replace("shin", "Calf").replace("shoulder", "Clavicle")
            )
        },
    ];
    for (index, (degrees, size)) in
        [(180.0_f32, 1.0), (90.0, 0.6), (37.0, 2.5), (0.0, 1.0)].into_iter().enumerate()
    {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let model = Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, Vec3::ZERO);
        let mut other = stranger(&t_pose(&mannequin), model, renames[index], index % 2 == 1);
        other.add_clips(&mannequin, "mannequin").unwrap();
        let mut back = without_clips(mannequin.clone());
        back.add_clips(&other, "other").unwrap();
        assert!(
            other.warnings.is_empty() && back.warnings.is_empty(),
            "{:?} {:?}",
            other.warnings,
            back.warnings
        );
        for (number, clip) in mannequin.clips.iter().enumerate() {
            assert_eq!(
                (&back.clips[number].name, back.clips[number].duration()),
                (&clip.name, clip.duration())
            );
            for time in times(clip) {
                let expected: Vec<Vec3> =
                    joints(&mannequin, clip, time).iter().map(|&at| model.transform_point3(at)).collect();
                assert_all_near(&joints(&other, &other.clips[number], time)[1..], &expected, 1e-3);
                let skin = |character: &Character| {
                    character.meshes[0].skin(&posed(character, &character.clips[number], time))
                };
                assert_all_near(&skin(&back), &skin(&mannequin), 1e-3);
            }
        }
    }
}

#[test]
fn roles_match_bones_whatever_their_names() {
    let mannequin = Character::mannequin();
    let mut other =
        stranger(&t_pose(&mannequin), Affine3A::IDENTITY, |name| name.chars().rev().collect(), false);
    for (bone, original) in other.skeleton.bones[1..].iter_mut().zip(&mannequin.skeleton.bones) {
        bone.humanoid.clone_from(&original.humanoid);
    }
    other.add_clips(&mannequin, "moves").unwrap();
    assert_all_near(
        &joints(&other, &other.clips[2], 0.2)[1..],
        &joints(&mannequin, &mannequin.clips[2], 0.2),
        1e-3,
    );
}

#[test]
fn the_same_rig_resting_in_another_pose_is_copied_exactly() {
    let mannequin = Character::mannequin();
    let mut source = mannequin.clone();
    for (bone, rest) in
        source.skeleton.bones.iter_mut().zip(mannequin.clips[3].sample(&mannequin.skeleton, 1.6))
    {
        (bone.name, bone.rest) = (format!("rig:{}", bone.name), rest);
    }
    let mut target = without_clips(mannequin.clone());
    target.add_clips(&source, "posed").unwrap();
    assert_eq!(target.clips, mannequin.clips);
}

#[test]
fn a_crouching_target_with_loose_feet_walks_upright() {
    let mannequin = Character::mannequin();
    let mut pose = mannequin.skeleton.rest_pose();
    let index = |name: &str| mannequin.skeleton.bone_index(name).unwrap();
    for side in ["l", "r"] {
        for (bone, angle) in [("thigh", -0.6), ("shin", 1.2), ("foot", -0.6)] {
            pose[index(&format!("{bone}_{side}"))].rotation = Quat::from_rotation_x(angle);
        }
    }
    pose[0].translation.y -= mannequin.skeleton.to_model_space(&pose)[index("foot_l")].translation.y
        - at_rest(&mannequin)[index("foot_l")].translation.y;
    let mut other = stranger(&pose, Affine3A::IDENTITY, mixamo_name, false);
    let rest = at_rest(&other);
    for foot in [index("foot_l") + 1, index("foot_r") + 1] {
        let (scale, rotation, translation) = (rest[0].inverse() * rest[foot]).to_scale_rotation_translation();
        (other.skeleton.bones[foot].parent, other.skeleton.bones[foot].rest) =
            (Some(0), Transform { translation, rotation, scale });
    }
    other.add_clips(&mannequin, "moves").unwrap();
    for &time in &mannequin.clips[1].channels[0].times {
        assert_all_near(
            &joints(&other, &other.clips[1], time)[1..],
            &joints(&mannequin, &mannequin.clips[1], time),
            1e-3,
        );
    }
}

#[test]
fn steps_curves_and_root_motion_are_followed() {
    let mannequin = Character::mannequin();
    let mut source = stranger(&t_pose(&mannequin), Affine3A::IDENTITY, mixamo_name, false);
    let values = [0.0, 0.0, 3.0, -2.0, 1.0, 0.0].map(|z| Vec4::Z * z).to_vec();
    let travel = Channel {
        bone: 0,
        property: Property::Translation,
        interpolation: Interpolation::Cubic,
        times: vec![0.0, 1.0],
        values,
    };
    let rest = source.skeleton.bones[2].rest.rotation;
    let values = vec![rest.into(), (rest * Quat::from_rotation_x(1.0)).into()];
    let jerk = Channel {
        bone: 2,
        property: Property::Rotation,
        interpolation: Interpolation::Step,
        times: vec![0.0, 0.43],
        values,
    };
    source.clips.push(Clip::new("lunge", vec![travel, jerk]));
    let mut target = without_clips(mannequin);
    target.add_clips(&source, "moves").unwrap();
    for time in times(&source.clips[0]).chain([0.429, 0.43]) {
        assert_all_near(
            &joints(&target, &target.clips[0], time),
            &joints(&source, &source.clips[0], time)[1..],
            1e-3,
        );
    }
    source.clips[0].channels[0].times[1] = 1e9;
    assert!(
        target
            .add_clips(&source, "moves")
            .unwrap_err()
            .to_string()
            .contains("clip `lunge`: lasts 1000000000 s")
    );
}

#[test]
fn bones_that_move_without_a_match_are_named() {
    let mannequin = Character::mannequin();
    let mut other = without_clips(mannequin.clone());
    other.meshes.clear();
    let toes = ["toe_l", "toe_r"].map(|name| other.skeleton.bone_index(name).unwrap());
    for toe in toes {
        other.skeleton.bones[toe] = Bone::new(format!("marker{toe}"), None, Transform::IDENTITY);
    }
    other.add_clips(&mannequin, "moves").unwrap();
    assert_eq!(
        other.warnings,
        ["the clips of `moves` move bones that match none of the character's: toe_l, toe_r"]
    );
    let message = other.add_clips(&without_clips(mannequin), "still").unwrap_err().to_string();
    assert_eq!(message, "`still` has no clip that moves a bone");
}

#[test]
fn clips_whose_names_clash_are_named_after_their_files() {
    let names =
        |character: &Character| character.clips.iter().map(|clip| clip.name.clone()).collect::<Vec<_>>();
    let folder = tempfile::tempdir().unwrap();
    let paths =
        [("kick", "mixamo.com"), ("hop", "mixamo.com"), ("sit", "bend"), ("other", "kneel"), ("bend", "")]
            .map(|(stem, clip)| {
                let path = folder.path().join(format!("{stem}.glb"));
                std::fs::write(&path, File::leg().set("/animations/0/name", clip).glb()).unwrap();
                path
            });
    let mut leg = File::leg().load();
    leg.add_clip_files(&paths).unwrap();
    assert_eq!(names(&leg), ["bend", "kick", "hop", "sit", "kneel", "bend_2"]);

    let mut mannequin = Character::mannequin();
    let error = mannequin.add_clip_files(&paths).unwrap_err();
    assert_eq!((error.file(), mannequin.clips.len()), (Some(&*paths[0]), 4));
    mannequin.clips.truncate(2);
    mannequin.add_clips(&Character::mannequin(), "more").unwrap();
    assert_eq!(names(&mannequin), ["idle", "walk", "more_idle", "more_walk", "run", "death"]);
}
