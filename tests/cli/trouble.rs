//! Runs that are stopped, and GPUs that fail.

use crate::cli::harness::{Folder, Outcome, SHORT_RUN, assert_fails};
use crate::kit::assert_has;

#[test]
fn a_run_in_two_halves_has_the_figures_of_a_whole_one() {
    let folder = Folder::new();
    let whole =
        folder.json("run builtin:reference --count 3 --seconds 1 --snapshot half.snap --snapshot-at 0.5");
    let resumed = folder.json("run half.snap --snapshot end.snap");
    for figure in ["hash", "steps", "gap_mm", "overlap_mm", "end_speed_mm_s", "warnings"] {
        assert_eq!(resumed[figure], whole[figure], "{figure}");
    }
    assert_eq!(folder.json("run end.snap --seconds 1.5")["steps"], 90);
    folder.assert_refused("run end.snap --seconds 0.5", "was taken at 1 s");
    folder.assert_refused("run half.snap --count 4", "it has 3 ragdolls");
    folder.assert_refused(&format!("{SHORT_RUN} --snapshot a.snap --snapshot-at 9"), "within the run");
    folder.write("cut.snap", &folder.read("end.snap")[..500]);
    folder.assert_refused("run cut.snap", "cut.snap: the snapshot is damaged");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_with_what_it_has() {
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    let mut command = folder
        .command("run builtin:reference --count 2 --seconds 9000 --json --poses a.npy --snapshot a.snap");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while folder.file_count() == 0 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let figures: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let steps = figures["steps"].as_u64().unwrap();
    assert!(figures["interrupted"] == true && steps < 540_000);
    let poses = folder.read("a.npy");
    assert_eq!(npyz::NpyHeader::from_reader(&poses[..128]).unwrap().shape(), [steps / 6, 2, 16, 7]);
    assert_eq!(poses.len() as u64, 128 + steps / 6 * 2 * 16 * 28);
    let later = (steps + 30) as f64 / 60.0;
    let unbroken = folder.json(&format!("run builtin:reference --count 2 --seconds {later}"));
    assert_eq!(folder.json(&format!("run a.snap --seconds {later}"))["hash"], unbroken["hash"]);
}

#[test]
fn no_memory_a_lost_device_and_a_hang_end_in_status_3_and_spoil_no_file() {
    let folder = Folder::new();
    folder.write("a.npy", "old");
    let run =
        |flags: &str| folder.command(&format!("run builtin:reference --seconds 1 --poses a.npy {flags}"));
    assert_fails(run("--count 2").env("THRONG_GPU_FAULT", "loss"), 3, "lost");
    assert_fails(&mut run("--count 64 --gpu-timeout 0.000001"), 3, "it hung");
    assert_fails(run("--count 2000").env("THRONG_GPU_FAULT", "memory"), 3, "2000 ragdolls need ");
    assert_eq!((folder.read("a.npy"), folder.file_count()), (b"old".to_vec(), 1));

    let refusal = Outcome::of(run("--count 2000").env("THRONG_GPU_FAULT", "memory")).stderr;
    let most = refusal.split("room for about ").nth(1).unwrap().split(' ').next().unwrap();
    let mut smaller = folder.command(&format!("run builtin:reference --seconds 0 --count {most}"));
    Outcome::of(smaller.env("THRONG_GPU_FAULT", "memory")).with_status(0);
    assert!(most.parse::<u32>().unwrap() > 100);
}

#[test]
fn completions_name_the_flags_and_every_command_has_examples() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&folder.text(&format!("completions {shell}")), "snapshot-at");
    }
    let help = folder.text("--help");
    let commands =
        help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        assert_has(&folder.text(&format!("{command} --help")), &format!("  throng {command}"));
    }
}
