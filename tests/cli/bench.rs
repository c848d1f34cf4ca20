use serde_json::{Value, json};

use crate::cli::harness::*;
use crate::kit::assert_has;

#[test]
fn a_bench_reports_its_times_and_settings() {
    let found = Folder::new()
        .json("bench field --count 3 --steps 12 --repeat 2 --quality fast --set solver.iterations=2");
    assert_eq!(
        (&found["workload"], &found["ragdolls"], &found["steps"]),
        (&json!("field"), &json!(3), &json!(12))
    );
    assert_eq!(found["solver"], json!({"method": "projected", "substeps": 6, "iterations": 2}));
    assert!(["version", "backend", "driver"].iter().all(|key| found[key].is_string()));

    let number = |value: &Value| value.as_f64().unwrap();
    let steps = ["p50", "p99", "max"].map(|key| number(&found["step_ms"][key]));
    assert!(steps[0] > 0.0 && steps.is_sorted(), "{steps:?}");
    let runs: Vec<f64> = found["repeats"]["ms_per_step"].as_array().unwrap().iter().map(number).collect();
    let [first, second] = runs[..] else { panic!("{runs:?}") };
    let mean = first.midpoint(second);
    assert!((number(&found["ms_per_step"]) / mean - 1.0).abs() < 1e-9);
    assert!((number(&found["repeats"]["spread"]) - (first - second).abs() / mean).abs() < 1e-9);
    assert!((0.4..=1.0).contains(&number(&found["step_ms"]["steady"])));
    assert_eq!(found["repeats"]["same_hash"], true);
    assert!(
        found["stage_ms"].is_null()
            || found["stage_ms"].as_object().unwrap().values().map(number).sum::<f64>() > 0.0
    );
}

#[test]
fn a_scene_is_benched_on_the_trajectory_that_it_runs() {
    let folder = Folder::new();
    let ran = folder.json(SHORT_RUN);
    let benched = folder.json("bench builtin:reference --count 2 --steps 12");
    for figure in ["hash", "gap_mm", "overlap_mm", "end_speed_mm_s"] {
        assert_eq!(ran[figure], benched[figure], "{figure}");
    }
    assert!(benched["traffic"].is_null(), "the stages of sleep are not counted");
}

#[test]
fn a_bench_is_600_steps_unless_told() {
    let text = Folder::new().text("bench crowd --count 1");
    for part in ["bench crowd", "600 steps", "step ms", "steady", "stage ms", "GB/s", "joint gap"] {
        assert_has(&text, part);
    }
}

#[test]
fn the_battle_starts_with_everyone_on_their_feet() {
    let found = Folder::new().json("bench battle --count 8 --steps 12");
    assert_eq!(
        [&found["workload"], &found["ragdolls"], &found["controlled"]],
        [&json!("battle"), &json!(8), &json!(8)]
    );
    assert!(found["peak_density"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_workload_cannot_be_altered() {
    let folder = Folder::new();
    folder.assert_refused("bench heap --set world.friction=1", "only `solver` keys can be set");
    folder.assert_refused("bench heap --unit-scale 2", "only `solver` keys can be set");
    folder.assert_refused("bench haep", "did you mean `heap`?");
}

#[test]
fn a_heap_ends_alike_in_separate_processes_with_and_without_readback() {
    let folder = Folder::new();
    let hash =
        |flags: &str| folder.json(&format!("bench heap --count 6 --steps 1000 {flags}"))["hash"].clone();
    assert_eq!(hash(""), hash("--poses heap.npy --pose-every 7"));
    assert!(folder.read("heap.npy").len() > 142 * 6 * 16 * 7 * 4);
}

#[test]
fn traffic_follows_the_substeps_and_the_contacts() {
    let folder = Folder::new();
    let [apart, longer, touching] =
        [("field", 1, 4), ("field", 1, 8), ("heap", 40, 4)].map(|(name, steps, substeps)| {
            folder.json(&format!("bench {name} --count 4 --steps {steps} --set solver.substeps={substeps}"))
        });
    let number = |run: &Value, path: &str| run.pointer(path).unwrap().as_f64().unwrap();
    let solving = |run| number(run, "/traffic/stage_bytes/substep");
    assert_eq!(solving(&longer), 2.0 * solving(&apart));
    let pairs = |run| number(run, "/traffic/pairs_per_body");
    assert!(pairs(&touching) > pairs(&apart) && solving(&touching) > solving(&apart));
    // No layout could read and write less than each body's pose and velocity.
    assert!(solving(&apart) >= 4.0 * number(&apart, "/bodies") * 2.0 * 52.0);

    let stages = apart["traffic"]["stage_bytes"].as_object().unwrap().values();
    let bytes: f64 = stages.map(|bytes| bytes.as_f64().unwrap()).sum();
    let share = 1e3 * bytes / number(&apart, "/ms_per_step") / (1e9 * number(&apart, "/traffic/copy_gb_s"));
    assert!((number(&apart, "/traffic/share_of_copy") / share - 1.0).abs() < 1e-9);
}

/// Numbers may differ in the last place, as another system's sines do.
#[track_caller]
fn assert_alike(found: &Value, wanted: &Value) {
    match (found, wanted) {
        (Value::Number(a), Value::Number(b)) => {
            assert!((a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 2e-6, "{a} for {b}")
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).for_each(|(a, b)| assert_alike(a, b))
        }
        (Value::Object(a), Value::Object(b)) if a.len() == b.len() => {
            b.iter().for_each(|(key, b)| assert_alike(&a[key], b))
        }
        _ => assert_eq!(found, wanted),
    }
}

#[test]
fn a_workload_is_exported_without_a_gpu() {
    let folder = Folder::new();
    let mut command = folder.command("bench crowd --count 3 --export crowd.json --json");
    let printed = Outcome::of(command.env("WGPU_ADAPTER_NAME", "no such adapter")).with_status(0).json();
    assert_eq!(printed, json!({"workload": "crowd", "ragdolls": 3, "file": "crowd.json"}));
    let read = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).unwrap();
    assert_alike(&read(&folder.read("crowd.json")), &read(include_bytes!("samples/workload_v1.json")));

    folder.text("bench heap --steps 60 --export heap.json");
    let heap = read(&folder.read("heap.json"));
    assert_eq!((&heap["steps"], heap["starts"].as_array().unwrap().len()), (&json!(60), 1024));
}

#[test]
fn an_export_refuses_what_it_would_ignore() {
    let folder = Folder::new();
    folder.assert_refused("bench heap --export heap.json --quality high", "cannot be used with");
    folder.assert_refused("bench heap --export heap.json --poses heap.npy", "cannot be used with");
    folder.assert_refused("bench heap --export heap.glb", "must end in that");
    folder.assert_refused("bench builtin:mannequin --export a.json", "workload");
    folder.assert_refused("bench heap --export heap.json --count 99999999999", "the count is");
    assert_eq!(folder.file_count(), 0);
}
