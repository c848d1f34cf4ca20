//! `throng test`.

use std::process::Command;

use serde_json::Value;
use throng::scene::Scene;

use crate::THRONG;
use crate::cli::harness::*;
use crate::kit::{assert_has, repository};

const CROWD: &str = "[[crowd]]\ncharacter = 'builtin:reference'\ncount = 4\nvary.shove = 1\n";
const SWEPT: &str =
    "[test]\ntags = 'swept'\nsweep = { seed = [1, 2], count = [2, 900], solver.substeps = [4] }";

/// Two lines at the top of a short scene, and some at the bottom.
fn scene(top: &str, bottom: &str) -> String {
    format!("seconds = 0.2\n{top}\n{CROWD}{bottom}")
}

fn suite() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("s/deep")).unwrap();
    folder.write("s/plain.toml", scene("expect.finite = true", ""));
    folder.write("s/deep/swept.toml", scene("expect.present.min_fraction = 1", SWEPT));
    folder.write("s/.hidden.toml", "not a scene");
    folder
}

fn names(results: &Value) -> Vec<&str> {
    results["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap()).collect()
}

fn results(folder: &Folder, words: &str, status: i32) -> Value {
    Outcome::of(folder.command(words).arg("--json")).with_status(status).json()
}

#[test]
fn the_shipped_scenes_pass() {
    let found = Outcome::of(Folder::new().command("test --json").arg(repository("scenes")));
    let found = found.with_status(0).json();
    assert_eq!(found["passed"], Scene::built_in_names().count());
    // A scene that expects nothing has a warning.
    assert!(
        found["cases"].as_array().unwrap().iter().all(|case| case["warnings"] == serde_json::json!([])),
        "{found}"
    );
}

#[test]
fn cases_are_listed_and_filtered_and_none_is_an_error() {
    let folder = suite();
    let swept = |count, seed| format!("s/deep/swept[count={count},seed={seed},solver.substeps=4]");
    let all = [swept(2, 1), swept(2, 2), swept(900, 1), swept(900, 2), "s/plain".into()];
    for (flags, kept) in [
        ("s/plain.toml", &all[..]),
        ("--tag swept --skip count=2", &all[2..4]),
        ("--skip-tag swept", &all[4..]),
        ("--filter 900 --filter plain", &all[2..]),
        ("--filter s/plain --filter swept --exact", &all[4..]),
    ] {
        assert_eq!(names(&folder.json(&format!("test ./s --list {flags}"))), kept, "{flags}");
    }
    assert_eq!(
        names(&folder.json("test s/deep --list --seed 5 --count 3")),
        ["s/deep/swept[solver.substeps=4]"]
    );
    std::fs::create_dir(folder.path("empty")).unwrap();
    for (words, cause) in [
        ("s empty", "empty: has no scenes"),
        ("s --filter absent", "leave none of the 5 cases"),
        ("s --tag swep", "did you mean `swept`"),
        ("s --shard 0/2", "K from 1 to N"),
        ("s --junit no/j.xml", "there is no folder"),
        ("s --junit s/plain.toml", "must end in"),
        ("s --baseline s/plain.toml", "is not JSON"),
    ] {
        folder.assert_refused(&format!("test {words}"), cause);
    }
    if folder.json("adapters")["adapters"][0]["software"] == true {
        assert_fails(&mut folder.command("test s --require-gpu"), 3, "software adapter");
    } else {
        folder.json("test s/plain.toml --require-gpu");
    }
}

#[test]
fn shards_share_the_cases_and_merge_only_when_whole() {
    let folder = suite();
    let shards = [1, 2].map(|number| {
        folder.json(&format!("test s --max-count 3 --shard {number}/2 --results {number}.json"))
    });
    let merged = folder.json("test --merge 2.json 1.json");
    assert_eq!((names(&merged), &merged["passed"]), (names(&folder.json("test s --list")), &5.into()));
    let figure = |name: &'static str| {
        merged["cases"].as_array().unwrap().iter().map(move |case| case["figures"][name].clone())
    };
    assert_eq!(figure("ragdolls").collect::<Vec<Value>>(), [2, 2, 3, 3, 3]);
    assert_eq!(figure("hash").collect::<std::collections::HashSet<Value>>().len(), 5);
    folder.assert_refused("test --merge 1.json", "shard 2/2 are missing");
    folder.assert_refused("test --merge 1.json 1.json", "as an earlier file is");

    folder.write("s/a.toml", scene("", ""));
    let grown = folder.json("test s --list --shard 1/2");
    assert!(!names(&shards[0]).is_empty() && !names(&shards[1]).is_empty());
    assert_eq!(
        names(&grown).into_iter().filter(|&name| name != "s/a").collect::<Vec<&str>>(),
        names(&shards[0])
    );
    folder.json("test s --filter s/a --shard 2/2 --results 2.json");
    folder.assert_refused("test --merge 1.json 2.json", "not of the same cases");
}

#[test]
fn each_failure_is_explained_and_stops_no_other_case() {
    let folder = Folder::new();
    let edge = "seconds = 0.5\nworld.ground = false\n[[crowd]]\ncharacter = 'builtin:reference'
        places = [{ position = [-1990, 0, 0] }, { position = [1990, 0, 0], velocity = [40, 0, 0] }]\n";
    folder.write("a <&'.toml", scene("expect.gap_mm.worst.max = 0", "").replace("0.2", "1"));
    folder.write("b.toml", "seconds = ");
    folder.write("c.toml", scene("expect.asleap.min = 1", ""));
    folder.write("d.toml", edge);
    folder.write("e.toml", format!("{edge}[expect]\nlost.max = 1"));
    folder.write("f.toml", scene("test.timeout = 0.001", "").replace("0.2", "1e6"));
    let outcome = Outcome::of(&mut folder.command("test . --junit j.xml --results r.json")).with_status(2);
    let found: Value = serde_json::from_slice(&folder.read("r.json")).unwrap();
    let expected = [
        ("failed", "gap_mm.worst is"),
        ("bad_input", "b.toml: line 1"),
        ("bad_input", "did you mean `asleep`"),
        ("failed", "lost is 1"),
        ("passed", ""),
        ("failed", "timed out"),
    ];
    for (case, (status, words)) in found["cases"].as_array().unwrap().iter().zip(expected) {
        assert_eq!(case["status"], status, "{case}");
        assert_has(case["failures"][0].as_str().unwrap_or_default(), words);
    }
    for part in [
        "test e ... ok",
        "---- d ----",
        "look at:  ragdoll 1, at 0.2333 s",
        "test result: FAILED. 1 passed; 5 failed",
    ] {
        assert_has(&outcome.stdout, part);
    }

    let first = &found["cases"][0];
    assert!(
        image::open(folder.path(first["picture"].as_str().unwrap())).is_ok()
            && first["offender"]["bone"].is_string()
    );
    let in_shell = |key: &str| {
        let command = first[key].as_str().unwrap().replacen("throng", "\"$0\"", 1) + " --json";
        Outcome::of(Command::new("sh").current_dir(folder.path("")).args(["-c", &command, THRONG]))
    };
    assert_eq!(
        in_shell("command").with_status(1).json()["cases"][0]["figures"]["hash"],
        first["figures"]["hash"]
    );
    assert_eq!(in_shell("resume").with_status(1).json()["hash"], first["figures"]["hash"]);

    let junit = String::from_utf8(folder.read("j.xml")).unwrap();
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&junit), Vec::new());
    while let Some(event) =
        Some(reader.read_event().unwrap()).filter(|event| *event != quick_xml::events::Event::Eof)
    {
        if let quick_xml::events::Event::Start(element) = event {
            elements.push(format!("{:?}", element.name()));
        }
    }
    let count = |name: &str| elements.iter().filter(|element| element.contains(name)).count();
    assert_eq!([count("testcase"), count("failure"), count("error")], [6, 3, 2]);
    assert_has(&junit, "tests=\"6\" failures=\"3\" errors=\"2\"");
    assert_has(&junit, "name=\"a &#60;&#38;&#39;\"");
}

#[test]
fn regions_sleep_and_events_can_be_expected() {
    let folder = Folder::new();
    let text = "seconds = 5\nregions = { pen = { radius = 3 }, air = { min = [-9, 0.5, -9] } }
        [[crowd]]\ncharacter = 'builtin:reference'\nplaces = [{ position = [0, 0, 0] }, { position = [6, 0, 0] }]
        [[crowd.body]]\nangular_damping = 4\n[[crowd.joint]]\nfriction = 0.5
        [[event]]\nenter = { max = [3, 0.5, 9] }\nwake = true\n[[event]]\nhit = 1e9\nwake = true
        [expect]\noutside.pen = { bodies = 16, ragdolls = 1 }\noutside.air.ragdolls.min_fraction = 1
        log.events = { 0 = 1, 1 = 0 }\nseconds_to_sleep = { min = 1, max = 5 }";
    folder.write("a.toml", text);
    assert_eq!(
        folder.json("test a.toml")["cases"][0]["figures"]["expectations"].as_array().unwrap().len(),
        6
    );
    let early = results(&folder, "run a.toml --seconds 0.1", 1);
    let failed =
        early["expectations"].as_array().unwrap().iter().filter(|verdict| verdict["passed"] == false);
    assert_eq!(
        failed.map(|verdict| &verdict["figure"]).collect::<Vec<_>>(),
        ["log.events.0", "seconds_to_sleep"]
    );
}

#[test]
fn a_baseline_flags_worse_quality_and_on_one_machine_hashes_and_times() {
    let folder = Folder::new();
    folder.write("a.toml", scene("expect.finite = true", "position = [0, 2, 0]").replace("0.2", "1.2"));
    let earlier = folder.json("test a.toml --results base.json");
    let against = "test a.toml --baseline base.json --time-tolerance inf";
    folder.json(against);
    let worse = results(&folder, &format!("{against} --set solver.substeps=1"), 1)["cases"][0]["failures"]
        .to_string();
    assert!(worse.contains("overlap_mm.worst_p99") && !worse.contains("hash"), "{worse}");

    // Merging one file judges it again without running anything.
    folder.write("now.json", earlier.to_string());
    for (driver, expected) in [(None, &["the hash is", "ms_per_step is"][..]), (Some("another"), &[])] {
        let mut edited = earlier.clone();
        let figures = &mut edited["cases"][0]["figures"];
        (figures["hash"], figures["ms_per_step"]) = ("0".into(), 1e-9.into());
        driver.into_iter().for_each(|driver| figures["driver"] = driver.into());
        folder.write("base.json", edited.to_string());
        let found =
            results(&folder, "test --merge now.json --baseline base.json", i32::from(driver.is_none()));
        let failures = found["cases"][0]["failures"].as_array().unwrap();
        assert_eq!(failures.len(), expected.len(), "{failures:?}");
        failures
            .iter()
            .zip(expected)
            .for_each(|(failure, words)| assert_has(failure.as_str().unwrap(), words));
    }
    folder.write("b.toml", "");
    assert_has(&results(&folder, "test b.toml", 2).to_string(), "is empty, and so tests nothing");
    folder.assert_refused("test b.toml --baseline base.json", "has none of these cases");
}

#[test]
fn results_of_version_1_are_still_read() {
    let folder = Folder::new();
    let sample = include_str!("samples/results_v1.json");
    folder.write("old.json", sample);
    let merged = results(&folder, "test --merge old.json --baseline old.json", 1);
    assert_eq!([&merged["passed"], &merged["failed"], &merged["cases"][1]["offender"]["ragdoll"]], [1, 1, 0]);
    assert_eq!(folder.json("compare old.json")["entries"].as_array().unwrap().len(), 2);
    folder.write("new.json", sample.replacen("\"version\": 1", "\"version\": 2", 1));
    folder.assert_refused("test --merge new.json", "is of version 2");
}

#[test]
fn one_who_is_still_but_not_yet_asleep_is_named() {
    let folder = Folder::new();
    folder.write("a.toml", "seconds = 0.2\nworld.gravity = [0, 0, 0]\n[[crowd]]\ncount = 1\nposition = [0, 1, 0]\n[expect]\nasleep = { min = 1 }");
    let outcome = Outcome::of(&mut folder.command("test a.toml")).with_status(1);
    assert_has(&outcome.stdout, "ragdoll 0, at 0.2 s: still awake");
}
