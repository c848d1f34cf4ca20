//! What fails `run`, `bench` and `test`, and the evidence that a failure leaves.

use serde_json::Value;

use crate::cli::harness::*;
use crate::kit::assert_has;
use crate::kit::post::write_post;

const REFERENCE: &str = "[[crowd]]\ncharacter = 'builtin:reference'\n";

#[test]
fn a_ragdoll_that_is_not_finite_and_a_dropped_contact_fail_every_command() {
    let folder = Folder::new();
    let blown_up = "count = 1\nweight_scale = 1e6\nscale = 10\n[[crowd.joint]]\nsprings = 'acceleration'
        slerp_drive = { stiffness = 1e12, damping = 1e12 }\ntarget_spin = [1e15, 0, 0]";
    for (crowd, fault, allowance) in [
        (blown_up, "finite is false", "finite = false"),
        ("count = 30\nspacing = 0", "dropped_contacts is", "dropped_contacts.min = 1"),
    ] {
        for (bound, status) in [("", 1), (allowance, 0)] {
            folder.write(
                "a.toml",
                format!("seconds = 0.05\n{REFERENCE}{crowd}\n[expect]\nlost.max = 9\n{bound}"),
            );
            for words in ["run a.toml", "bench a.toml --steps 3", "test a.toml"] {
                let outcome = Outcome::of(folder.command(words).env("THRONG_GPU_FAULT", "memory"));
                let said = outcome.with_status(status).stdout;
                assert!(status == 0 || said.contains("FAILED") && said.contains(fault), "{words}: {said}");
            }
        }
    }
}

#[test]
fn a_test_of_nobody_fails_even_if_it_expects_nothing() {
    let folder = Folder::new();
    folder.write("a.toml", format!("seconds = 0\n{REFERENCE}count = 1\nspawn_at = 9"));
    let outcome = Outcome::of(&mut folder.command("test a.toml")).with_status(1);
    assert_has(&outcome.stdout, "nobody was ever in the world");
}

#[test]
fn evidence_is_the_same_with_and_without_a_skin() {
    let folder = Folder::new();
    write_post(&folder.path("post.gltf"));
    let evidence = |hide: &str| {
        let crowd = format!("[[crowd]]\ncharacter = 'post.gltf'\ncount = 1\nposition = [0, -0.2, 0]\n{hide}");
        folder.write("a.toml", format!("seconds = 0\nexpect.stuck = 0\n{crowd}"));
        let found = Outcome::of(&mut folder.command("test a.toml --json")).with_status(1).json();
        assert_eq!(found["cases"][0]["offender"]["what"], "stuck");
        let picture = image::open(folder.path(found["cases"][0]["picture"].as_str().unwrap())).unwrap();
        Outcome::of(&mut folder.command("run a.toml --report a.html")).with_status(1);
        let page = String::from_utf8(folder.read("a.html")).unwrap();
        let (offenders, sample) =
            page.split_once("Worst offenders").unwrap().1.split_once("A random sample").unwrap();
        assert_has(offenders, ": stuck\"");
        (picture, offenders.to_owned(), sample.split("<h2>").next().unwrap().to_owned())
    };
    let [skinned, bare] = ["", "hide = 'post'"].map(evidence);
    assert!(skinned.0 == bare.0 && skinned.1 == bare.1);
    assert!(skinned.2 != bare.2, "the random sample wears its skins");
}

#[test]
fn sampled_results_say_so_and_their_worst_figures_are_not_held_against_others() {
    let folder = Folder::new();
    let (old, new) =
        (include_str!("samples/results_v1.json"), include_str!("samples/results_every_step.json"));
    folder.write("old.json", old);
    folder.write("new.json", new);
    let mut worse: Value = serde_json::from_str(new).unwrap();
    worse["cases"][0]["figures"]["gap_mm"]["worst_p99"] = 40.into();
    worse["cases"][0]["figures"]["hash"] = "0".into();
    folder.write("worse.json", worse.to_string());
    let case = folder.json("test --merge worse.json --baseline old.json")["cases"][0].clone();
    assert_has(case["warnings"][0].as_str().unwrap(), "the baseline's figures were sampled every 6th step");
    let failed =
        Outcome::of(&mut folder.command("test --merge worse.json --baseline new.json")).with_status(1);
    assert!(failed.stdout.contains("gap_mm.worst_p99 is 40") && !failed.stderr.contains("sampled"));
    worse["cases"][0]["figures"]["gap_mm"]["end_p99"] = 40.into();
    folder.write("worse.json", worse.to_string());
    Outcome::of(&mut folder.command("test --merge worse.json --baseline old.json")).with_status(1);

    let table = folder.text("compare old.json new.json --report a.html");
    let stars: Vec<usize> = table.lines().skip(1).take(3).map(|row| row.matches('*').count()).collect();
    assert_eq!(stars, [3, 3, 0]);
    assert_has(&table, "* Sampled every 6th step");
    assert_has(str::from_utf8(&folder.read("a.html")).unwrap(), "ragdolls, sampled every 6th step");
    assert!(!folder.text("compare new.json").contains('*'));
    assert_eq!(folder.json(SHORT_RUN)["sampled_every"], 1);
}

#[cfg(unix)]
#[test]
fn control_characters_in_a_case_s_name_leave_junit_well_formed() {
    let folder = Folder::new();
    folder.write("a\u{1}\n\u{ffff}.toml", "\"\\u0002\" = 1");
    Outcome::of(&mut folder.command("test . --junit j.xml")).with_status(2);
    let junit = String::from_utf8(folder.read("j.xml")).unwrap();
    assert_has(&junit, r#"name="a\u{1}&#10;\u{ffff}""#);
    assert!(!junit.contains(['\u{1}', '\u{2}', '\u{ffff}']));
}

#[test]
fn a_baseline_passes_neither_nobody_nor_for_want_of_figures() {
    let folder = Folder::new();
    folder.write("a.toml", format!("seconds = 0.1\n{REFERENCE}count = 1"));
    folder.text("test a.toml --results base.json");
    let emptied = "test a.toml --baseline base.json --set event=[{at=0.02,remove=true}]";
    assert_has(&Outcome::of(&mut folder.command(emptied)).with_status(1).stdout, "present is 0");
    Outcome::of(&mut folder.command("test a.toml --set solver.typo=1 --results base.json")).with_status(2);
    folder.assert_refused("test a.toml --baseline base.json", "no figures for any");
}

#[test]
fn one_who_tunnelled_is_shown_as_he_went_through() {
    let folder = Folder::new();
    let wall = "[[level]]\nshape = 'wall'\nsize = [30, 2.5, 0.2]\nposition = [0, 0, 1]";
    let runner = "[[crowd]]\ncount = 1\nheading = 60\nmode = 'controlled'\nexact = true\nspeed = 3";
    folder.write("a.toml", format!("seconds = 2\nexpect.tunnelled = 0\n{wall}\n{runner}\nclip = 'run'"));
    let found = Outcome::of(&mut folder.command("test a.toml --json")).with_status(1).json();
    let offender = &found["cases"][0]["offender"];
    assert!((0.5..0.9).contains(&offender["seconds"].as_f64().unwrap()), "{offender}");
}

#[test]
fn the_judge_goes_by_what_throng_wrote_beside_the_poses() {
    let folder = Folder::new();
    folder.text("run builtin:reference --count 1 --seconds 0.2 --poses a.npy");
    assert_eq!(folder.json("judge a.npy --interval 0.0166667")["every_step"], false);
    folder.text("run builtin:mannequin --count 1 --seconds 0.2 --poses a.npy");
    folder.assert_refused("judge a.npy", "not the reference humanoid");
}

#[test]
fn figures_that_began_in_a_snapshot_of_version_1_stay_marked_as_sampled() {
    let folder = Folder::new();
    folder.write("old.snap", include_bytes!("../scene/samples/v1-everything.snap"));
    assert_eq!(folder.json("run old.snap --seconds 2.2 --snapshot new.snap")["sampled_every"], 6);
    assert_eq!(folder.json("run new.snap --seconds 2.35")["sampled_every"], 6);
}
