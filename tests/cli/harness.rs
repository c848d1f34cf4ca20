//! Runs the executable in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::THRONG;
use crate::kit::assert_has;

/// A short run of a few reference humanoids, to add flags to.
pub const SHORT_RUN: &str = "run builtin:reference --count 2 --seconds 0.2";

pub struct Folder(TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        std::fs::read_dir(self.0.path()).unwrap().count()
    }

    /// The words are split at spaces; add any that has its own with `Command::arg`.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(THRONG);
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn text(&self, words: &str) -> String {
        Outcome::of(&mut self.command(words)).with_status(0).stdout
    }

    /// The same with `--json`.
    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        Outcome::of(self.command(words).arg("--json")).with_status(0).json()
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str, cause: &str) {
        assert_fails(&mut self.command(words), 2, cause);
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("killed by a signal"), stdout, stderr }
    }

    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Fails unless stdout is one object and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        Value::Object(serde_json::from_str(&self.stdout).expect(&self.stdout))
    }
}

/// With `--json`, the cause is both in the object and in one message on stderr.
#[track_caller]
pub fn assert_fails(command: &mut Command, status: i32, cause: &str) {
    let outcome = Outcome::of(command.arg("--json")).with_status(status);
    assert_has(outcome.json()["error"].as_str().unwrap(), cause);
    assert_has(&outcome.stderr, cause);
    // A driver may have complaints of its own.
    let is_ours = |line: &&str| line.starts_with("error: ") && !line.contains("XDG_RUNTIME_DIR");
    assert_eq!(outcome.stderr.lines().filter(is_ours).count(), 1, "{}", outcome.stderr);
}
