//! What is run, and what is said of it.

use std::process::Command;

use serde_json::Value;

use crate::THRONG;
use crate::gpu_check::harness::*;
use crate::gpu_check::runner::timings::count_that_fits;

const ALL_PARTS: &str = "adapter main_job physics scenes repeats workloads frames rapier";

#[test]
fn a_fast_adapter_does_everything_and_every_program_gets_the_choice_of_it() {
    let pack = Pack::new("");
    pack.write("Hero.GLB", "");
    let report = pack.run("--adapter card --minutes 10000", 0);
    assert_eq!(report.parts_passed(), ALL_PARTS);
    assert_eq!(report.0["passed"], report.items().len());
    assert_eq!(report.item("workloads", "heap 1000000")["figures"]["steps"], 600);
    assert_eq!(report.item("main_job", "Hero.GLB")["film"], "video-Hero.gif");
    assert_eq!(pack.read("out/video-Hero.gif"), "GIF89a\n");
    assert_eq!(pack.path("out").read_dir().unwrap().count(), 4);
    assert!(pack.read("calls").lines().all(|call| call.starts_with("card|")));
    assert!(pack.read("out/report.html").contains("<p class=\"passed\">Passed: "));

    assert!(pack.export("--table").contains("| crowd | high | 100000 | 600 | 0.001 |"));
    let plot = pack.export("--plot");
    assert!(plot.starts_with("<svg") && plot.contains("<title>Rapier default: 77</title>"));
    assert_eq!(plot.matches("<circle").count(), 3 * 5 + 4);
}

#[test]
fn a_quick_check_does_a_little_of_every_part_and_lists_the_rest_as_skipped() {
    let pack = Pack::new("");
    ["a.fbx", "a.vrm"].iter().for_each(|name| pack.write(name, ""));
    let report = pack.run("--quick", 0);
    assert_eq!(report.parts_passed(), ALL_PARTS);
    report.assert("physics", "b::free_fall", "passed", "");
    report.assert("physics", "b::third", "skipped", "--quick");
    assert_eq!(report.item("main_job", "a.fbx")["film"], "video-a.gif");
    assert_eq!(report.item("main_job", "a.vrm")["film"], "video-a-2.gif");
    assert!(pack.read("out/report.html").contains("not everything was run"));
}

#[test]
fn each_kind_of_failure_costs_only_its_item_and_the_highest_status_wins() {
    let film = r#"'throng run'*mannequin) film=/dev/null ;;"#;
    let scene = r#"*one.toml) echo '{"cases":[{"failures":["asleep is 0"]}]}'; exit 1 ;;"#;
    let cases = [
        ("*a::first) echo 'left != right'; exit 101 ;;", "physics", "a::first", "failed", "101", 1),
        ("*a::second) echo '0 passed'; exit ;;", "physics", "a::second", "failed", "no result", 1),
        (film, "main_job", "mannequin", "failed", "no film", 1),
        (scene, "scenes", "one.toml", "failed", "asleep is 0", 1),
        ("*two.toml) hash=$$ ;;", "repeats", "two.toml", "failed", "first run", 1),
        (
            r#"*'heap --count 1024 '*) more=',"finite":false' ;;"#,
            "workloads",
            "heap 1024",
            "failed",
            "non-finite",
            1,
        ),
        (
            r#"*'frames builtin:m'*) echo '{"error":"bad"}'; exit 2 ;;"#,
            "frames",
            "mannequin",
            "bad_input",
            "bad",
            2,
        ),
        ("*'field --count 4096 '*) exit 3 ;;", "workloads", "field 4096", "gpu_failed", "3", 3),
        ("*b::first) kill -KILL $$ ;;", "physics", "b::first", "crashed", "signal", 3),
    ];
    for count in [6, 7, 9] {
        let cases = &cases[..count];
        let pack = Pack::new(&cases.iter().map(|case| case.0).collect::<Vec<&str>>().join("\n"));
        pack.write("hero.glb", "");
        let report = pack.run("--minutes 10000", cases[count - 1].5);
        cases
            .iter()
            .for_each(|&(_, part, name, status, reason, _)| report.assert(part, name, status, reason));
        assert_eq!((&report.0["failed"], &report.0["skipped"]), (&count.into(), &0.into()));
        assert!(pack.read("out/report.html").contains("$ bin/physics --exact a::first\nleft != right"));
    }
}

#[test]
fn a_hang_is_stopped_and_the_report_so_far_is_there_meanwhile() {
    let pack = Pack::new("*' ./a.glb') cp out/report.json so_far; exec sleep 600 ;;");
    pack.write("a.glb", "");
    let report = pack.run("--quick --minutes 0.25", 1);
    report.assert("main_job", "a.glb", "timed_out", "no result");
    assert_eq!(report.parts_passed(), ALL_PARTS);
    let so_far = Report(serde_json::from_str(&pack.read("so_far")).unwrap());
    so_far.assert("main_job", "mannequin", "passed", "");
    assert_eq!(so_far.0["finished"], false);
}

#[test]
fn what_the_budget_leaves_no_time_for_is_skipped_and_not_passed() {
    let pack = Pack::new("'throng bench'*) software=true ms=1000 ;;\n'physics --exact'*) exec sleep 600 ;;");
    let report = pack.run("--minutes 0.1", 0);
    report.assert("physics", "b::free_fall", "skipped", "");
    assert!(pack.read("calls").contains("--exact b::free_fall"));
    assert!(!report.parts_passed().contains("physics") && report.parts_passed().contains("scenes"));
    report.assert("workloads", "crowd 1024", "skipped", "it would take about");
    assert!(!pack.read("calls").contains("bench crowd --count 1024"));
}

#[test]
fn a_run_is_shortened_to_fit_the_time_and_thinned_to_fit_the_memory() {
    let cases = r#"*'--count 1000000 '*) echo '{"error":"which holds at most 200000 of them"}'; exit 2 ;;
        *'bench heap --count 1024 '*) ms=10000 ;;"#;
    let report = Pack::new(cases).run("--minutes 1000", 0);
    let steps = report.item("workloads", "heap 4096")["figures"]["steps"].as_u64().unwrap();
    assert!((60..600).contains(&steps), "{steps}");
    report.assert("workloads", "crowd 1000000", "skipped", "holds at most");
    report.assert("workloads", "crowd 140000", "passed", "");
}

#[test]
fn the_count_that_fits_is_read_from_the_real_errors() {
    for (count, fault) in [(1_000_000_000, None), (4000, Some(("THRONG_GPU_FAULT", "memory")))] {
        let mut command = Command::new(THRONG);
        command.args(["bench", "crowd", "--json", "--count", &count.to_string()]).envs(fault);
        let printed: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        let fits = count_that_fits(printed["error"].as_str().unwrap());
        assert!(fits.is_some_and(|fits| (1..count).contains(&fits)), "{printed}");
    }
}

#[test]
fn with_no_gpu_nothing_passes_and_the_status_is_3() {
    let report = Pack::new(r#"*) echo '{"error":"no usable GPU"}'; exit 3 ;;"#).run("", 3);
    report.assert("adapter", "trial", "gpu_failed", "no usable GPU");
    report.assert("physics", "all", "skipped", "adapter");
    assert_eq!(report.0["passed"], 0);
}

#[test]
fn a_driver_in_nvidias_own_folder_is_used_only_if_it_alone_gives_a_card() {
    let only_there = "*) case ${VK_DRIVER_FILES:-} in *nvidia_icd.json) ;; *) software=true ;; esac ;;";
    let is_chosen =
        ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].iter().any(|name| std::env::var_os(name).is_some());
    for (cases, is_used) in [(only_there, !is_chosen), ("", false), ("*) software=true ;;", false)] {
        let pack = Pack::new(cases);
        pack.write("nvidia/share/vulkan/icd.d/nvidia_icd.json", "");
        pack.run("--quick", 0);
        let calls = pack.read("calls");
        assert!(calls.lines().skip(2).all(|call| call.contains("nvidia_icd.json|") == is_used), "{calls}");
    }
}

#[test]
fn names_stay_text() {
    let pack = Pack::new("*--broken*) exit 1 ;;");
    ["<script>\"|.glb", "--broken '<i>.glb"].iter().for_each(|name| pack.write(name, ""));
    pack.run("--quick", 1);
    let page = pack.read("out/report.html");
    assert!(["<script", "<i>", "<b>"].iter().all(|tag| !page.contains(tag)), "{page}");
    assert!(page.contains("<img alt=\"&#60;script&#62;&#34;|.glb\" src=\"video-_script___.gif\">"));
    assert!(pack.read("calls").contains(" ./--broken"));
    assert!(pack.export("--table").contains("| \\<script\\>\"\\|.glb |"));
    assert!(!pack.export("--plot").contains("<b>"));
}

#[test]
fn the_real_command_fills_the_tables() {
    let pack = Pack::new("");
    pack.link("throng", THRONG.as_ref());
    pack.write(
        "scenes/one.toml",
        "seconds = 0.1\ncrowd = [{ character = 'builtin:reference', count = 1 }]\nexpect.asleep = 1",
    );
    let report = pack.run("--quick --minutes 30", 1);
    report.assert("scenes", "one.toml", "failed", "asleep is 0");
    assert_eq!(report.0["failed"], 1, "{:#}", report.0);
    assert_eq!(report.parts_passed(), ALL_PARTS.replace(" scenes", ""));
    assert!(std::fs::read(pack.path("out/video-mannequin.gif")).unwrap().starts_with(b"GIF89a"));
    let tables = pack.export("--table");
    for start in ["| mannequin | 4 | 90 |", "| heap | default | 64 | 60 |"] {
        assert!(tables.lines().any(|row| row.starts_with(start) && !row.contains("| - |")), "{tables}");
    }
}
