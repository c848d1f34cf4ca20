//! Whole scenes: the built-in ones, the format's stored sample, and real characters.

use std::path::PathBuf;

use throng::scene::Scene;

use crate::harness::*;
use crate::post::write_post;

#[test]
fn every_built_in_scene_meets_its_expectations() {
    for name in Scene::built_in_names() {
        let found = report(Scene::built_in_text(name).unwrap());
        assert!(!found.expectations.is_empty(), "{name} expects nothing");
        assert!(found.passed(), "{name}: {:#?}", found.expectations);
        assert!(found.warnings.is_empty(), "{name}: {:?}", found.warnings);
    }
}

#[test]
fn version_1_is_still_read_alike() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v1.toml");
    std::fs::write(&path, include_str!("samples/v1.toml")).unwrap();
    write_post(&folder.path().join("post.gltf"));
    let scene = Scene::open(&path).unwrap();
    let found = run(&scene).unwrap();
    assert!(found.passed() && found.expectations.len() == 6, "{:#?}", found.expectations);

    // Recorded when the format was made, so that no change to the drawing of numbers moves a user's crowd.
    let drawn = start_of(&scene)[3].bodies[0];
    assert_near(drawn.position, [2.7338, 0.9326, -1.2631]);
    assert_near(drawn.velocity, [-0.4806, 0.0, 0.5375]);
}

#[test]
#[ignore = "needs the corpus"]
fn crowds_of_real_characters_come_to_rest() {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let folder = std::env::var_os("THRONG_CORPUS").map_or_else(beside, PathBuf::from).join("gltf");
    let mut failures: Vec<&str> = Vec::new();
    for name in [
        "CesiumMan.glb",
        "KayKit_Knight.glb",
        "UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf",
    ] {
        let mut scene = Scene::open(folder.join(name)).unwrap();
        scene.set_count(256).unwrap();
        let figures = run(&scene).unwrap().figures;
        println!("{name}: {figures:?}");
        if !(figures.present == 256 && figures.gap_mm.end_p99 < 1.0 && figures.overlap_mm.end_p99 < 5.0) {
            failures.push(name);
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}
