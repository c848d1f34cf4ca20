//! Real characters in scenes.

use throng::scene::Scene;

use crate::kit::GPU;
use crate::scene::harness::*;

const KNIGHT: &str = "gltf/KayKit_Knight.glb";
const LIBRARY: &str = "gltf/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf";

fn corpus(name: &str) -> String {
    crate::kit::corpus(name).to_string_lossy().into_owned()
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

#[test]
#[ignore = "needs the corpus"]
fn real_characters_die_out_of_their_own_clips() {
    for (name, running, death) in [(KNIGHT, "Running_A", "Death_A"), (LIBRARY, "Jog_Fwd_Loop", "Death01")] {
        let text = Scene::built_in_text("death").unwrap().replace("\"death\"", &format!("'{death}'"));
        let mut scene = Scene::parse(&text).unwrap();
        scene.set("crowd.character", &corpus(name)).unwrap();
        scene.set("crowd.clip", running).unwrap();
        let standing = scene.build(&GPU).unwrap().figures().unwrap().end_height_m;
        let mut asleep = 0;
        for seed in ["1", "2", "3"] {
            scene.set("seed", seed).unwrap();
            let found = run(&scene).unwrap();
            let figures = &found.figures;
            assert_eq!((figures.present, figures.controlled, found.log.triggered), (9, 0, 18), "{name}");
            assert!(figures.end_height_m < 0.6 * standing, "{name}: {figures:?}");
            assert!(figures.gap_mm.end_p99 < 1.0 && figures.overlap_mm.end_p99 < 5.0, "{name}: {figures:?}");
            asleep += figures.asleep;
        }
        assert!(asleep >= 3 * 7, "{name}: {asleep} of 27 sleep");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_vrm_animation_plays_on_a_vrm_character() {
    let (character, clips) = (corpus("gltf/cool_loops.vrm"), corpus("gltf/animation_only.vrma"));
    let crowd =
        format!("[[crowd]]\ncount = 1\nmode = 'controlled'\ncharacter = '{character}'\nclips = '{clips}'");
    let rotations = |keys: &str| -> Vec<_> {
        end(&format!("seconds = 0.5\n{crowd}\n{keys}"))[0].bodies.iter().map(|body| body.rotation).collect()
    };
    let (resting, playing) = (rotations(""), rotations("clip = 'animation_only'"));
    let turns: Vec<f32> =
        resting.iter().zip(playing).map(|(rest, played)| rest.angle_between(played)).collect();
    assert!(turns[0] < 0.01 && turns.iter().any(|&turn| turn > 0.5), "{turns:?}");
}
