//! One character out of a messy file, and clips from one.

use std::f32::consts::FRAC_PI_2;

use serde_json::json;
use throng::character::{Bone, BoneMap, Character, LoadOptions, Summary, Transform};
use throng::glam::{Quat, Vec3};
use throng::rig::{FitOptions, Rig};

use super::export::{Export, parted, placed, seen, with_full_clips};
use super::{at_rest, posed};
use crate::fit::figure::{Figure, hang, nameless};
use crate::kit::{assert_all_near, assert_close, assert_input_error, assert_near, assert_says};

fn walker() -> Character {
    with_full_clips(&Character::mannequin(), &["walk", "death"])
}

fn unanimated() -> Character {
    with_full_clips(&Character::mannequin(), &[])
}

fn fit(character: &Character) -> Rig {
    Rig::fit(character, &FitOptions::default()).unwrap()
}

/// The mannequin with a file's clips.
fn borrowing(export: &Export) -> Character {
    let (mut character, folder) = (unanimated(), tempfile::tempdir().unwrap());
    character.add_clip_files([export.save(folder.path(), "clips.glb")]).unwrap();
    character
}

fn assert_moves_as_the_walker(character: &Character, tolerance: f32) {
    for (clip, time) in [("walk", 0.3), ("death", 0.0), ("death", 2.0)] {
        let (found, expected) = (seen(character, clip, time), seen(&walker(), clip, time));
        let index = |(at, bone): (usize, &Bone)| character.skeleton.bone_index(&bone.name).unwrap_or(at);
        let found: Vec<Vec3> =
            walker().skeleton.bones.iter().enumerate().map(|own| found[index(own)]).collect();
        assert_all_near(&found, &expected, tolerance);
    }
}

#[test]
fn nodes_outside_a_clip_files_own_skin_are_read() {
    let export = Export::of(&walker(), Transform::IDENTITY).edit(|json| {
        json["skins"][0] = json!({"joints": [1, 2, 3]});
        json["meshes"] = json!([]);
        json["nodes"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|node| _ = node.as_object_mut().unwrap().remove("mesh"));
    });
    assert_moves_as_the_walker(&borrowing(&export), 1e-3);
}

#[test]
fn the_pose_that_a_clip_file_was_saved_in_changes_nothing() {
    let mut turned = walker();
    let turn = |value: &mut throng::glam::Vec4| {
        *value = (Quat::from_rotation_y(0.9) * Quat::from_vec4(*value)).into()
    };
    turned.clips[0].channels[0].values.iter_mut().for_each(turn);
    for (source, clip, time) in [(walker(), 1, 2.5), (walker(), 0, 0.3), (turned, 0, 0.0)] {
        let saved = source.clips[clip].sample(&source.skeleton, time);
        for has_skin in [true, false] {
            let mut source = source.clone();
            source.meshes.truncate(if has_skin { usize::MAX } else { 0 });
            let borrower = borrowing(&Export::new().with(&source, "Rig", Transform::IDENTITY, &saved));
            for (name, time) in [("walk", 0.3), ("death", 2.0)] {
                println!("saved in clip {clip}, with a skin: {has_skin}; playing {name}");
                assert_all_near(
                    &seen(&borrower, name, time),
                    &seen(&source, name, time),
                    if has_skin { 1e-3 } else { 0.08 },
                );
            }
        }
    }
}

#[test]
fn a_rest_pose_that_lies_down_is_stood_up_and_its_upright_clips_are_left() {
    let source = walker();
    let mut saved = source.skeleton.rest_pose();
    let lying = Quat::from_rotation_x(FRAC_PI_2);
    saved[0] = placed(lying * saved[0].rotation, lying * saved[0].translation, 1.0);
    let read = Export::new().with(&source, "Rig", Transform::IDENTITY, &saved).load().unwrap();
    assert_moves_as_the_walker(&read, 1e-4);
    assert_all_near(&<[Vec3; 2]>::from(read.rest_bounds()), &<[Vec3; 2]>::from(source.rest_bounds()), 1e-4);
}

#[test]
fn mocap_whose_rest_pose_has_its_hips_at_the_origin_walks_on_the_ground() {
    let mut capture = walker();
    capture.meshes.clear();
    capture.skeleton.bones[0].rest.translation = Vec3::ZERO;
    assert_moves_as_the_walker(&borrowing(&Export::of(&capture, Transform::IDENTITY)), 0.03);
}

#[test]
fn humanoids_are_matched_by_anatomy_where_names_fail() {
    let mut stranger = nameless(&unanimated());
    stranger.add_clips(&walker(), "walker").unwrap();
    assert_eq!(stranger.warnings, [""; 0]);
    assert_moves_as_the_walker(&stranger, 1e-3);
}

#[test]
fn a_bone_map_matches_what_nothing_else_does_and_is_checked() {
    let mut arm = walker();
    arm.meshes.clear();
    let shoulder = arm.skeleton.bone_index("upper_arm_l").unwrap();
    arm.clips.iter_mut().for_each(|clip| clip.channels.retain(|channel| channel.bone == shoulder));
    arm.skeleton.bones.truncate(shoulder + 1);
    (0..).zip(&mut arm.skeleton.bones).for_each(|(index, bone)| bone.name = format!("os{index}"));
    let folder = tempfile::tempdir().unwrap();
    let path = Export::of(&arm, Transform::IDENTITY).save(folder.path(), "arm.glb");
    let add = |from: &str, to: &str| {
        let mut character = unanimated();
        character.add_clip_files_with([&path], &BoneMap::from([(from.into(), to.into())])).map(|()| character)
    };
    assert_input_error(unanimated().add_clip_files([&path]), "bone_map");
    let (name, hand) = (format!("os{shoulder}"), unanimated().skeleton.bone_index("hand_l").unwrap());
    let mapped = add(&name, "upper_arm_l").unwrap();
    assert!(seen(&mapped, "walk", 0.0)[hand].distance(seen(&mapped, "walk", 0.5)[hand]) > 0.1);
    assert_says(mapped.warnings.join("\n"), &["only one of the two skeletons is a humanoid's"]);
    assert_input_error(add(&name, "uper_arm_l"), "upper_arm_l");
    assert_input_error(add("bras", "upper_arm_l"), "bras");
}

#[test]
fn a_limb_that_nothing_moves_is_named() {
    let mut source = walker();
    source.meshes.clear();
    for (index, bone) in source.skeleton.bones.iter_mut().enumerate() {
        if ["shoulder_l", "upper_arm_l", "forearm_l", "hand_l"].contains(&&*bone.name) {
            *bone = Bone::new(format!("x{index}"), None, Transform::IDENTITY);
        }
    }
    let mut character = unanimated();
    character.add_clips(&source, "odd").unwrap();
    assert_says(character.warnings.join("\n"), &["left arm frozen"]);
}

#[test]
fn planted_feet_stay_put_and_on_the_ground_for_any_build() {
    for [thigh, shin, hips] in [[0.6, 1.3, 1.0], [1.4, 0.6, 1.8], [0.4, 0.4, 1.5]] {
        let mut build = unanimated();
        build.meshes.clear();
        for bone in &mut build.skeleton.bones {
            let lengths =
                [("shin", thigh), ("foot", shin)].into_iter().find(|(name, _)| bone.name.starts_with(name));
            bone.rest.translation *= lengths.map_or(1.0, |(_, length)| length);
            bone.rest.translation.x *= if bone.name.starts_with("thigh") { hips } else { 1.0 };
        }
        let toes = ["toe_l", "toe_r"].map(|name| build.skeleton.bone_index(name).unwrap());
        let height = at_rest(&unanimated())[toes[0]].translation.y;
        build.skeleton.bones[0].rest.translation.y += height - at_rest(&build)[toes[0]].translation.y;
        build.add_clips(&walker(), "walker").unwrap();

        let (gait, own) = (&build.gaits()[0], &walker().gaits()[0]);
        for (toe, plants) in toes.into_iter().zip(&own.plants) {
            let longest =
                plants.times.iter().max_by(|a, b| (a.end - a.start).total_cmp(&(b.end - b.start))).unwrap();
            let at = |share: f32| {
                let time = longest.start + share * (longest.end - longest.start);
                Vec3::from(posed(&build, &build.clips[0], time)[toe].translation)
                    + Vec3::Z * gait.stride_speed * time
            };
            for share in [0.3, 0.45, 0.6, 0.7] {
                let time = longest.start + share * (longest.end - longest.start);
                assert_near(at(share), at(0.5).with_y(seen(&walker(), "walk", time)[toe].y), 0.012);
            }
        }
    }
}

#[test]
fn clothes_on_a_copy_of_the_skeleton_follow_it_whichever_comes_first() {
    let whole = walker();
    let [mut sleeve, body] = parted(&whole, whole.skeleton.bone_index("upper_arm_l").unwrap());
    sleeve.clips.clear();
    sleeve.meshes[0].name = "sleeve".into();
    let (rest, mid_stride) = (whole.skeleton.rest_pose(), whole.clips[0].sample(&whole.skeleton, 0.3));
    for [first, second] in [[(&body, &rest), (&sleeve, &rest)], [(&sleeve, &rest), (&body, &mid_stride)]] {
        let export = Export::new().with(first.0, "A", Transform::IDENTITY, first.1);
        let read = export.with(second.0, "B", Transform::IDENTITY, second.1).load().unwrap();
        let names = |character: &Character| {
            fit(character).bodies.into_iter().map(|body| body.bone).collect::<Vec<_>>()
        };
        assert_eq!(names(&read), names(&whole));
        let mesh = read.meshes.iter().find(|mesh| mesh.name == "sleeve").unwrap();
        let expected = sleeve.meshes[0].skin(&posed(&whole, &whole.clips[1], 2.0));
        assert_all_near(&mesh.skin(&posed(&read, &read.clips[1], 2.0)), &expected, 1e-4);
    }
}

#[test]
fn of_several_people_one_is_chosen_by_name() {
    for apart in [2.5, 0.0] {
        let (mut export, folder) = (Export::new(), tempfile::tempdir().unwrap());
        for (name, x, size) in [("Ann", 0.0, 1.0), ("Bo", apart, 0.8)] {
            let mut person = walker();
            person.meshes[0].name = name.into();
            let place = placed(Quat::IDENTITY, Vec3::X * x, size);
            export = export.with(&person, &format!("{name}Rig"), place, &person.skeleton.rest_pose());
        }
        let path = export.save(folder.path(), "two.glb");
        let chosen = |name: &str| Character::load_with(&path, &LoadOptions::default().with_figure(name));
        assert_input_error(Character::load(&path), "holds 2 figures: Ann, Bo");
        assert_input_error(chosen("Bob"), "Bo");
        assert_says(&Summary::of_file(&path, &LoadOptions::default()).unwrap().warnings[0], &["Ann, Bo"]);
        for name in ["Bo", "BoRig"] {
            let bo = chosen(name).unwrap();
            let (rig, [low, high]) = (fit(&bo), <[Vec3; 2]>::from(bo.rest_bounds()));
            assert_eq!((rig.bodies.len(), &*rig.bodies[0].bone, bo.clips.len()), (16, "hips", 2));
            assert_near(low.midpoint(high).with_z(0.0), Vec3::Y * 0.72, 0.01);
        }
    }
}

#[test]
fn a_loose_object_and_weapons_with_any_names_get_no_mass() {
    let plain = nameless(&Figure::person().character());
    let bare = fit(&plain);
    let hand = &bare.bodies.iter().max_by(|a, b| a.rest.position.x.total_cmp(&b.rest.position.x)).unwrap();
    let (grip, wrist) = (hand.rest.position, plain.skeleton.bone_index(&hand.bone).unwrap());
    let blade =
        [grip + Vec3::new(0.05, 0.0, -0.1), grip + Vec3::new(0.05, 0.0, 0.9)].map(|end| end.to_array());
    let ball = [[0.3, 0.12, 0.2], [0.3, 0.13, 0.2]];
    for (parent, own_bone, ends, radius) in
        [(None, true, ball, 0.12), (Some(wrist), true, blade, 0.03), (Some(wrist), false, blade, 0.03)]
    {
        let mut laden = plain.clone();
        laden.skeleton.bones.extend(own_bone.then(|| Bone::new("chose", parent, Transform::IDENTITY)));
        hang(&mut laden, "objet", if own_bone { "chose" } else { &hand.bone }, ends, radius);
        // In one mesh with the body.
        let object = laden.meshes.pop().unwrap();
        let body = &mut laden.meshes[0];
        let (first, binding, each) =
            (body.positions.len() as u32, body.bindings.len() as u32, body.influences_on(0).len());
        body.triangles.extend(object.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        body.bindings.extend(&object.bindings);
        for &position in &object.positions {
            body.positions.push(position);
            body.influences.push(throng::character::Influence { binding, weight: 1.0 });
            body.influences.resize(each * body.positions.len(), Default::default());
        }
        let rig = fit(&laden);
        assert_eq!(rig.bodies.len(), bare.bodies.len());
        rig.bodies
            .iter()
            .zip(&bare.bodies)
            .for_each(|(found, expected)| assert_close(found.mass, expected.mass, 0.05));
    }
}

#[test]
fn only_the_finest_level_of_detail_is_kept() {
    for (names, kept) in
        [(["Body_LOD1", "Body_LOD0", "Body_lod2"], "Body_LOD0"), (["Body", "Body.LOD1", "Body.LOD2"], "Body")]
    {
        let mut character = unanimated();
        character.meshes = vec![character.meshes[0].clone(); 3];
        character.meshes.iter_mut().zip(names).for_each(|(mesh, name)| mesh.name = name.into());
        let read = Export::of(&character, Transform::IDENTITY).load().unwrap();
        assert_eq!(read.meshes.iter().map(|mesh| &*mesh.name).collect::<Vec<_>>(), [kept]);
    }
}

#[test]
fn a_humanoid_in_an_odd_unit_gets_the_likely_one_and_hears_of_others() {
    for (unit, words) in [
        (0.0254, &["inches", "0.01 for centimetres"][..]),
        (0.3048, &["feet"]),
        (0.08, &["decimetres", "Miku"]),
    ] {
        let read = Export::of(&walker(), placed(Quat::IDENTITY, Vec3::ZERO, 1.0 / unit)).load().unwrap();
        assert_eq!(read.unit_scale, unit);
        assert_says(&read.warnings[0], words);
    }
}
