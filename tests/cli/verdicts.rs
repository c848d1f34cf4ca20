//! What fails `run`, `bench` and `test`, and the evidence that a failure leaves.

use serde_json::Value;

use crate::harness::*;
use crate::post::write_post;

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
