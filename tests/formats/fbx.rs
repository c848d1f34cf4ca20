//! FBX characters and clips.

use std::f32::consts::FRAC_1_SQRT_2;

use throng::character::Character;
use throng::glam::{Vec2, Vec3, Vec4};
use throng::rig::{FitOptions, Rig};

use crate::formats::{import_files, sample};
use crate::kit::{assert_near, assert_says};

fn edited(old: &str, new: &str) -> throng::Result<Character> {
    let text = std::fs::read_to_string(sample("leg.fbx")).unwrap();
    assert!(text.contains(old), "{old}");
    import_files(&[("leg.FBX", &text.replace(old, new))]).map(|read| read.0)
}

/// The middle of the lowest ring of vertices.
fn ankle(character: &Character, time: Option<f32>) -> Vec3 {
    let (skeleton, mesh) = (&character.skeleton, &character.meshes[0]);
    let pose = time.map_or_else(|| skeleton.rest_pose(), |time| character.clips[0].sample(skeleton, time));
    let skin = mesh.skin(&skeleton.to_model_space(&pose));
    skin.iter().zip(&mesh.positions).filter(|(_, bound)| bound.z == 0.0).map(|(point, _)| point / 4.0).sum()
}

#[test]
fn a_leg_in_centimetres_with_z_up_stands_in_metres_and_bends() {
    let leg = Character::load(sample("leg.fbx")).unwrap();
    assert_eq!(
        (&*leg.skeleton.bones[1].name, &*leg.clips[0].name, leg.warnings.len()),
        ("mixamorig:knee", "leg", 0)
    );
    assert_near(leg.summary().size, [0.2, 1.0, 0.2], 1e-4);
    assert_near(ankle(&leg, None), Vec3::ZERO, 1e-4);
    assert_near(ankle(&leg, Some(1.0)), [0.0, 0.5 - 0.5 * FRAC_1_SQRT_2, -0.5 * FRAC_1_SQRT_2], 1e-4);
    assert_near(ankle(&leg, Some(2.0)), [0.0, 0.5, -0.5], 1e-4);
    assert_eq!(Rig::fit(&leg, &FitOptions::default()).unwrap().bodies.len(), 2);

    let mesh = &leg.meshes[0];
    assert_eq!((mesh.positions.len(), mesh.triangles.len(), mesh.uvs[0]), (12, 16, Vec2::new(0.0, 1.0)));
    let weights = |vertex| mesh.influences_on(vertex).iter().map(|part| part.weight).sum::<f32>();
    assert!((0..12).all(|vertex| weights(vertex) == 1.0));
    assert_eq!(mesh.surfaces[0].material.texture.as_ref().unwrap().image.mime_type(), "image/png");
}

#[test]
fn a_saved_pose_that_is_in_no_take_is_the_rest_pose() {
    let leg = edited("\"A+\",30,0,0", "\"A+\",-90,0,0").unwrap();
    assert_near(ankle(&leg, None), [0.0, 0.5, 0.5], 1e-4);
}

#[test]
fn a_file_of_clips_alone_moves_a_character() {
    let clips = edited("\tC: \"OO\",5,3\n", "").unwrap();
    assert!(clips.meshes.is_empty());
    let mut leg = Character::load(sample("leg.fbx")).unwrap();
    leg.clips.clear();
    leg.add_clips(&clips, "kick").unwrap();
    assert_near(ankle(&leg, Some(2.0)), [0.0, 0.5, -0.5], 1e-4);
}

#[test]
fn a_missing_texture_is_a_warning_and_a_plain_colour_is_kept() {
    let leg = edited("Content: ,", "Nothing: ,").unwrap();
    assert_says(&leg.warnings[0], &["texture `red`", "red.png", "grey"]);
    let leg = edited("\tC: \"OP\",10,9, \"DiffuseColor\"\n", "").unwrap();
    assert_eq!(leg.meshes[0].surfaces[0].material.colour, Vec4::new(0.2, 0.4, 0.6, 1.0));
}

#[test]
fn a_damaged_file_is_refused_by_name() {
    assert_says(import_files(&[("a.fbx", "hello")]).unwrap_err(), &["a.fbx", "not FBX"]);
    assert_says(edited("a: 0,1,5,-5", "a: 0,1,99,-5").unwrap_err(), &["leg.FBX", "damaged"]);
    assert_says(edited("0,0,-50\n", "0,0,1e300\n").unwrap_err(), &["leg.FBX", "too large"]);
    let text = std::fs::read_to_string(sample("leg.fbx")).unwrap();
    assert_says(import_files(&[("a.fbx", &text[..text.len() / 2])]).unwrap_err(), &["a.fbx"]);
}
