use throng::scene::Scene;

use crate::harness::*;

fn scene(bounds: &str) -> Scene {
    Scene::parse(&format!("seconds = 0\n{}[expect]\n{bounds}", reference("count = 4"))).unwrap()
}

#[test]
fn every_kind_of_bound_can_hold_and_fail() {
    let pairs = [
        ("finite = true", "finite = false"),
        ("bodies = 64", "bodies = 63"),
        ("'solver.method' = 'projected'", "solver.method = 'xpbd'"),
        ("joints = { min = 60 }", "joints = { min = 61 }"),
        ("joints = { max = 60 }", "joints = { min = 0, max = 59.5 }"),
        ("present = { min_fraction = 1 }", "lost = { min_fraction = 0.25 }"),
        ("lost = { max_fraction = 0 }", "present = { max_fraction = 0.9 }"),
        ("'gap_mm.worst' = { max = 1 }", "gap_mm.worst.min = 1"),
    ];
    for (holds, fails) in pairs {
        for (bound, passes) in [(holds, true), (fails, false)] {
            let found = run(&scene(bound)).unwrap();
            assert_eq!((found.expectations.len(), found.passed()), (1, passes), "{bound}");
        }
    }
}

#[test]
fn a_setting_replaces_a_bound_however_it_was_written() {
    for bound in ["'gap_mm.worst' = { min = 5 }", "gap_mm.worst.min = 5"] {
        let mut scene = scene(bound);
        scene.set("expect.gap_mm.worst.min", "0").unwrap();
        let found = run(&scene).unwrap();
        assert_eq!((found.expectations.len(), found.passed()), (1, true), "{bound}");
    }
}
