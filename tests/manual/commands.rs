//! Every line of a shell example that starts with `throng`, with its counts and lengths cut down.

use std::fs;
use std::process::Command;

use crate::manual::{blocks, must_pass, stand_ins, throng};

/// Flags that make a run large, and what they are set to. One is added only for the commands beside it.
const SMALLER: [(&str, &str, &[&str]); 5] = [
    ("--count", "2", &["run", "bench"]),
    ("--max-count", "2", &["test"]),
    ("--steps", "12", &["bench"]),
    ("--seconds", "0.2", &["run"]),
    ("--size", "64x48", &["run"]),
];

fn words_of(line: &str) -> Vec<String> {
    let output = Command::new("sh").args(["-c", &format!("printf '%s\\n' {line}")]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().skip(1).map(String::from).collect()
}

fn shrink(words: &mut Vec<String>) {
    let has = |words: &[String], word: &str| words.iter().any(|own| own == word);
    let is_drawn = has(words, "--image") || has(words, "--video");
    let only_merges = has(words, "--merge");
    for (flag, value, commands) in SMALLER {
        let is_wanted =
            commands.contains(&words[0].as_str()) && !only_merges && (flag != "--size" || is_drawn);
        match words.iter().position(|word| word == flag) {
            Some(place) => words[place + 1] = value.into(),
            None if is_wanted => words.extend([flag.into(), value.into()]),
            None => {}
        }
    }
    if let Some(place) = words.iter().position(|word| word == "--snapshot-at") {
        words[place + 1] = "0.1".into();
    }
}

#[test]
fn each_command_works() {
    let folder = stand_ins("commands");
    for shard in 1..=4 {
        must_pass(&folder, &format!("test scenes --shard {shard}/4 --results {shard}.json"));
    }
    let figures = must_pass(&folder, "run scene.toml --poses fall.npy --json");
    ["laptop.json", "server.json"].iter().for_each(|name| fs::write(folder.join(name), &figures).unwrap());
    for (page, text) in blocks("sh") {
        for line in text.replace("\\\n", " ").lines().filter(|line| line.starts_with("throng ")) {
            let mut words = words_of(line);
            shrink(&mut words);
            if words.iter().any(|word| word == "--baseline") {
                words.push("--time-tolerance=inf".into());
            }
            let output = throng(&folder).args(&words).output().unwrap();
            let complaint = String::from_utf8_lossy(&output.stderr);
            let is_as_expected = match words[0].as_str() {
                "view" | "edit" => complaint.contains("no display"),
                // A run that is cut short may miss its scene's bounds.
                "run" | "test" => matches!(output.status.code(), Some(0 | 1)),
                _ => output.status.success(),
            };
            assert!(is_as_expected, "{page}: {line}\n{complaint}");
        }
    }
}
