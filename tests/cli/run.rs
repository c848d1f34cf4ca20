use serde_json::json;

use crate::cli::harness::*;
use crate::kit::assert_has;
use crate::kit::post::write_post;

#[test]
fn json_has_every_figure() {
    let found = Folder::new().json(SHORT_RUN);
    let exact = json!({
        "version": env!("CARGO_PKG_VERSION"), "ragdolls": 2, "bodies": 32, "joints": 30, "steps": 12, "substeps": 8,
        "finite": true, "present": 2, "lost": 0, "dropped_contacts": 0, "tunnelled": 0, "shader_checks": false,
        "step_hz": 60.0, "expectations": [], "warnings": [],
    });
    for (key, wanted) in exact.as_object().unwrap() {
        assert_eq!(&found[key], wanted, "{key}");
    }
    for figure in
        ["/ms_per_step", "/gpu_mib", "/end_height_m", "/end_speed_mm_s/median", "/end_speed_mm_s/p99"]
    {
        assert!(found.pointer(figure).unwrap().as_f64().unwrap() > 0.0, "{figure}");
    }
    for figure in ["gap_mm", "limit_deg", "overlap_mm"] {
        let ordered = ["end_p99", "worst_p99", "worst"].map(|key| found[figure][key].as_f64().unwrap());
        assert!(ordered.is_sorted(), "{figure}: {ordered:?}");
    }
    assert!(found["software"].is_boolean() && found["adapter"].is_string());
    assert_eq!(found["hash"].as_str().unwrap().len(), 16);
}

#[test]
fn with_no_input_the_built_in_scene_plays_and_is_summarised() {
    let text = Folder::new().text("run --count 1 --seconds 0.1");
    for part in ["1 ragdoll (", "6 steps at 60 Hz", "ms a step", "joint gap, mm", "overlap, mm", "hash "] {
        assert_has(&text, part);
    }
}

#[test]
fn the_same_seed_gives_the_same_hash_and_another_another() {
    let hash = |seed: u32| Folder::new().json(&format!("{SHORT_RUN} --seed {seed}"))["hash"].clone();
    let first = hash(5);
    assert_eq!(first, hash(5));
    assert_ne!(first, hash(6));
}

#[test]
fn flags_override_the_file_and_set_overrides_the_preset() {
    let folder = Folder::new();
    folder.write("a.toml", "seconds = 9\nsolver.substeps = 2\n[[crowd]]\ncount = 50");
    let found = folder.json(
        "run a.toml --seconds 0.1 --count 3 --set solver.iterations=2 --quality high --set world.step_hz=100 \
         --set crowd.character=builtin:reference",
    );
    assert_eq!(found["solver"], json!({"method": "projected", "substeps": 16, "iterations": 2}));
    assert_eq!([&found["steps"], &found["bodies"]], [10, 48]);
}

#[test]
fn a_character_file_runs_at_its_unit_scale() {
    let folder = Folder::new();
    write_post(&folder.path("post.gltf"));
    let height = |flag: &str| {
        folder.json(&format!("run post.gltf --count 1 --seconds 0 {flag}"))["end_height_m"].as_f64().unwrap()
    };
    let (usual, halved) = (height(""), height("--unit-scale 0.5"));
    assert!((usual - 1.0).abs() < 0.1 && (halved - 0.5).abs() < 0.05, "{usual} and {halved}");
}

#[test]
fn the_adapter_is_chosen_by_index_or_name_and_can_keep_its_checks() {
    let folder = Folder::new();
    let listed = folder.json("adapters");
    let name = listed["adapters"][0]["name"].as_str().unwrap();
    for choice in ["0", &name.to_uppercase()] {
        let mut command = folder.command(&format!("{SHORT_RUN} --json --shader-checks --adapter"));
        let found = Outcome::of(command.arg(choice)).with_status(0).json();
        assert_eq!((&found["adapter"], &found["shader_checks"]), (&json!(name), &json!(true)));
    }
}

#[test]
fn a_failed_expectation_gives_1_and_still_the_figures() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "seconds = 0\n[[crowd]]\ncharacter = 'builtin:reference'\n[expect]\nragdolls = { max = 2 }",
    );
    assert_has(&folder.text("run a.toml --count 2"), "ok      ragdolls is 2");
    let found = Outcome::of(&mut folder.command("run a.toml --count 3 --json")).with_status(1).json();
    let verdict = json!({"figure": "ragdolls", "value": 3, "expected": "at most 2", "passed": false});
    assert_eq!(found["expectations"], json!([verdict]));
}
