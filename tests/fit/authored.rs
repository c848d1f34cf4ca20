//! Physics that an artist put in the file. `samples/authored.py` made `samples/authored.glb` in Blender.

use std::path::Path;

use serde_json::{Value, json};
use throng::character::Character;
use throng::geometry::Shape;
use throng::glam::Vec3;
use throng::rig::{AngularDrive, Drive, ProblemKind, Rig, SpringKind};
use throng::scene::Scene;

use crate::fit::checks::{allows, body, bones, fit, is_hinge, joint};
use crate::kit::PORTABLE_GPU;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fit/samples/authored.glb");

/// Writes the sample with its nodes changed.
fn write_edited(path: &Path, edit: impl FnOnce(&mut Vec<Value>)) {
    let bytes = std::fs::read(SAMPLE).unwrap();
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let mut document: Value = serde_json::from_slice(&bytes[20..end]).unwrap();
    edit(document["nodes"].as_array_mut().unwrap());
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, own] =
        [20 + text.len() + bytes.len() - end, text.len()].map(|size| (size as u32).to_le_bytes());
    std::fs::write(path, [&bytes[..8], &whole, &own, b"JSON", &text, &bytes[end..]].concat()).unwrap();
}

fn edited(edit: impl FnOnce(&mut Vec<Value>)) -> Character {
    let folder = tempfile::tempdir().unwrap();
    write_edited(&folder.path().join("a.glb"), edit);
    Character::load(folder.path().join("a.glb")).unwrap()
}

fn node<'a>(nodes: &'a mut [Value], name: &str) -> &'a mut Value {
    nodes.iter_mut().find(|node| node["name"] == name).unwrap()
}

/// Leaves a plain skinned character.
fn strip(nodes: &mut [Value]) {
    for (index, node) in nodes.iter_mut().enumerate() {
        let node = node.as_object_mut().unwrap();
        node.remove("extras");
        if ["Phys", "Proxy"].iter().any(|word| node["name"].as_str().unwrap().contains(word)) {
            node["name"] = json!(format!("empty{index}"));
            node.remove("mesh");
        }
    }
}

fn rig(character: &Character) -> Rig {
    fit(character, |_| {}).unwrap()
}

#[test]
fn phys_nodes_choose_the_bones() {
    let character = Character::load(SAMPLE).unwrap();
    assert_eq!((character.meshes.len(), &character.warnings[..]), (1, &[][..]), "proxies are not drawn");
    // `wrist` has limits of zero, `tip` is nonphysical, and `spacer` has no node.
    assert_eq!(bones(&rig(&character)), ["base", "upper", "lower", "hand"]);
    assert!(
        bones(&fit(&character, |options| options.include = vec!["tip".into()]).unwrap()).contains(&"tip")
    );
    assert_eq!(
        fit(&character, |options| options.authored = false).unwrap(),
        rig(&edited(|nodes| strip(nodes)))
    );
    let report = throng::run::check(&PORTABLE_GPU, &rig(&character), &character).unwrap();
    assert!(report.passed(), "{:#?}", report.problems);
}

#[test]
fn limits_are_about_the_bones_own_axes() {
    let rig = rig(&Character::load(SAMPLE).unwrap());
    let ranges = |bone: &str, axis: Vec3, [least, most]: [f32; 2]| {
        let axis = body(&rig, bone).rest.rotation * axis;
        let tried =
            [least - 2.0, least + 1.0, most - 1.0, most + 2.0].map(|angle| allows(&rig, bone, axis, angle));
        assert_eq!(tried, [false, true, true, false], "{bone}");
    };
    assert!(is_hinge(joint(&rig, "lower")));
    ranges("lower", Vec3::X, [-10.0, 120.0]);
    ranges("upper", Vec3::X, [-40.0, 40.0]);
    ranges("upper", Vec3::Y, [-15.0, 25.0]);
    ranges("upper", Vec3::Z, [-30.0, 30.0]);
    // Its ParentFrame is turned by 20°, and its limits are 30° either way.
    ranges("hand", Vec3::Z, [-10.0, 50.0]);
}

#[test]
fn springs_shapes_and_proxies_are_obeyed() {
    let rig = rig(&Character::load(SAMPLE).unwrap());
    let spring = |bone: &str| (joint(&rig, bone).settings.angular_drive, joint(&rig, bone).settings.springs);
    assert_eq!(spring("upper"), (AngularDrive::Slerp(Drive::new(30.0, 1.0)), SpringKind::Acceleration));
    assert_eq!(spring("lower"), (AngularDrive::Slerp(Drive::new(2.0, 0.5)), SpringKind::Force));
    let shape = |bone: &str| &body(&rig, bone).colliders[0].shape;
    assert_eq!(
        ["base", "upper", "lower", "hand"].map(|bone| shape(bone).name()),
        ["hull", "cylinder", "capsule", "box"]
    );
    let Shape::Box { half_extents } = shape("hand") else { unreachable!() };
    assert!((half_extents.element_product() - 0.05 * 0.06 * 0.15).abs() < 1e-6);
    assert!((body(&rig, "base").mass - 1000.0 * 0.2 * 0.2 * 0.3).abs() < 0.01);
    assert!((body(&rig, "hand").mass - 8000.0 * half_extents.element_product()).abs() < 0.01);
}

#[test]
fn a_bone_may_carry_its_own_limits_and_a_y_limit_near_90_is_reported() {
    let character = edited(|nodes| {
        strip(nodes);
        node(nodes, "lower")["extras"] =
            json!({"min_y": -88, "max_y": 88, "min_x": -5, "max_x": 5, "words": "sphere"});
    });
    let rig = rig(&character);
    assert!(rig.bodies.len() > 1 && body(&rig, "lower").colliders[0].shape.name() == "sphere");
    let problems = rig.problems(Some(&character));
    assert!(
        problems.iter().any(|problem| problem.kind == ProblemKind::GimbalLimit && problem.bone == "lower")
    );
}

#[test]
fn proxies_may_come_from_a_second_file() {
    let mut character = edited(|nodes| strip(nodes));
    character.add_proxy_file(SAMPLE).unwrap();
    assert!((body(&rig(&character), "base").mass - 12.0).abs() < 0.01);
    let folder = tempfile::tempdir().unwrap();
    write_edited(&folder.path().join("none.glb"), |nodes| strip(nodes));
    let error = character.add_proxy_file(folder.path().join("none.glb")).unwrap_err().to_string();
    assert!(error.contains("none.glb: has no proxies"), "{error}");
}

#[test]
fn mistakes_are_named() {
    let refusal = |extras: Value| {
        fit(&edited(|nodes| node(nodes, "lower Phys")["extras"] = extras), |_| {}).unwrap_err().to_string()
    };
    assert!(refusal(json!({"min": "1,5"})).contains("node `lower Phys`: extras: `min`"));
    assert!(refusal(json!({"min_x": 20, "max_x": 10})).contains("minimum about X is above"));
    let warnings = edited(|nodes| node(nodes, "lower Phys")["name"] = json!("lowr Phys")).warnings;
    assert!(warnings[0].contains("`lowr Phys` (for `lower`?)"), "{warnings:?}");
}

#[test]
fn a_lod1_file_is_the_dead_rig() {
    let folder = tempfile::tempdir().unwrap();
    write_edited(&folder.path().join("arm.glb"), |_| {});
    write_edited(&folder.path().join("arm_LOD1.glb"), |nodes| {
        for name in ["upper Phys", "hand Phys"] {
            node(nodes, name)["extras"] = json!({"nonphysical": true});
        }
    });
    let scene = "[[crowd]]\ncharacter = 'arm.glb'\ncount = 1\nhealth = 1\n[[event]]\nat = 0.1\ndamage = 2";
    std::fs::write(folder.path().join("arm.toml"), scene).unwrap();
    let mut world = Scene::open(folder.path().join("arm.toml")).unwrap().build(&PORTABLE_GPU).unwrap();
    assert_eq!(world.states().unwrap()[0].bodies.len(), 4);
    world.run(0.3).unwrap();
    assert_eq!(world.states().unwrap()[0].bodies.len(), 2);
}
