//! Real characters in scenes.

use std::path::PathBuf;

use throng::scene::Scene;

use crate::harness::*;

const KNIGHT: &str = "gltf/KayKit_Knight.glb";
const LIBRARY: &str = "gltf/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf";

fn corpus(name: &str) -> String {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    std::env::var_os("THRONG_CORPUS")
        .map_or_else(beside, PathBuf::from)
        .join(name)
        .to_string_lossy()
        .into_owned()
}

#[test]
#[ignore = "needs the corpus"]
fn crowds_of_real_characters_come_to_rest() {
    let mut failures: Vec<&str> = Vec::new();
    for name in ["gltf/CesiumMan.glb", KNIGHT, LIBRARY] {
        let mut scene = Scene::open(corpus(name)).unwrap();
        scene.set_count(256).unwrap();
        let figures = run(&scene).unwrap().figures;
        println!("{name}: {figures:?}");
        if !(figures.present == 256 && figures.gap_mm.end_p99 < 1.0 && figures.overlap_mm.end_p99 < 5.0) {
            failures.push(name);
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}
