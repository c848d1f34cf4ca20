use serde_json::json;

use crate::harness::*;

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

    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let steps = ["p50", "p99", "max"].map(|key| number(&found["step_ms"][key]));
    assert!(steps[0] > 0.0 && steps.is_sorted(), "{steps:?}");
    let runs: Vec<f64> = found["repeats"]["ms_per_step"].as_array().unwrap().iter().map(number).collect();
    let [first, second] = runs[..] else { panic!("{runs:?}") };
    let mean = first.midpoint(second);
    assert!((number(&found["ms_per_step"]) / mean - 1.0).abs() < 1e-9);
    assert!((number(&found["repeats"]["spread"]) - (first - second).abs() / mean).abs() < 1e-9);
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
}

#[test]
fn a_bench_is_600_steps_unless_told() {
    let text = Folder::new().text("bench crowd --count 1");
    for part in ["bench crowd", "600 steps", "step ms", "stage ms", "joint gap"] {
        assert_has(&text, part);
    }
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
