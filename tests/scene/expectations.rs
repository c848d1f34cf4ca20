use throng::scene::Scene;

use crate::scene::harness::*;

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

/// The figures whose bounds fail.
fn failures(text: &str) -> Vec<String> {
    let failed = report(text).expectations.into_iter().filter(|verdict| !verdict.passed);
    let mut figures: Vec<String> = failed.map(|verdict| verdict.figure).collect();
    figures.sort();
    figures
}

#[test]
fn the_lost_are_outside_every_region_and_have_no_speed() {
    let text = "seconds = 3\n[[crowd]]\ncount = 2\nvelocity = [900, 200, 0]
        [regions]\nyard = { min = [-5, 0, -5], max = [5, 3, 5] }
        [expect]\nfinite = true\nlost = 2\noutside.yard = { ragdolls = 0, bodies = 32 }\nend_speed_mm_s.p99.max = 10\n";
    for prop in ["", "[[prop]]\ncollider = [{ radius = 0.1 }]\nposition = [-3, 0.1, 0]"] {
        assert_eq!(failures(&format!("{text}{prop}")), ["end_speed_mm_s.p99", "outside.yard.ragdolls"]);
    }
}

#[test]
fn a_bound_over_nobody_fails() {
    let bounds =
        "[expect]\nfinite = true\ntunnelled = 0\ngap_mm = { worst.max = 99, end_p99.max = 99 }\nstuck = 0
        outside.pen.bodies = 0\npresent = 0\n[regions]\npen.radius = 9";
    let of = |crowd: &str| failures(&format!("seconds = 0.2\n{}{bounds}", reference(crowd)));
    let all = ["finite", "gap_mm.end_p99", "gap_mm.worst", "outside.pen.bodies", "stuck", "tunnelled"];
    assert_eq!(of("count = 2\nspawn_at = 10"), all);
    assert_eq!(of("count = 0"), all);
    assert_eq!(of("count = 2\n[[event]]\nat = 0.15\nremove = true"), [all[1], all[3], all[4]]);
    assert_eq!(
        failures(&format!("seconds = 0\nexpect.present.min_fraction = 1\n{}", reference("count = 0"))),
        ["present"]
    );
    let ball =
        "seconds = 0\nexpect = { gap_mm.worst.max = 1, stuck = 0 }\n[[prop]]\ncollider = [{ radius = 0.1 }]";
    assert_eq!(failures(&format!("{ball}\nposition = [0, 1, 0]")), ["gap_mm.worst"]);
}
