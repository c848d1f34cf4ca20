//! One process, and whether it passed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use serde_json::Value;

use super::report::{Item, Part, Status};

pub const THRONG: &str = "./throng";
pub const PHYSICS: &str = "bin/physics";
pub const CHECK: &str = "bin/check";
const KEPT_LINES: usize = 30;
const MOST_BYTES: u64 = 16 << 20;

/// What a job must print.
#[derive(Clone, Copy, PartialEq)]
pub enum Prints {
    Figures,
    /// The results of `throng test`.
    Case,
    /// The results of Rust's test harness.
    Test,
    TestNames,
}

#[derive(Clone)]
pub struct Job {
    pub part: Part,
    pub name: String,
    pub program: &'static str,
    pub arguments: Vec<OsString>,
    pub prints: Prints,
    /// In seconds, for a job that was sized to fit.
    pub estimate: Option<f64>,
    /// It must leave this in the scratch folder.
    pub film: Option<String>,
    /// It must end in this state.
    pub hash: Option<Value>,
}

impl Job {
    /// The words are split at spaces; add any that may have its own with `with`.
    pub fn new(part: Part, name: &str, program: &'static str, words: &str) -> Self {
        let (name, arguments) = (name.into(), words.split_whitespace().map(Into::into).collect());
        Self {
            part,
            name,
            program,
            arguments,
            prints: Prints::Figures,
            estimate: None,
            film: None,
            hash: None,
        }
    }

    pub fn with(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Its output goes to files, which unlike pipes never fill, and can be read whatever becomes of it.
    pub fn start(&self, folder: &Path, environment: &[(&str, OsString)]) -> io::Result<Process> {
        let [stdout, stderr] = [tempfile::tempfile()?, tempfile::tempfile()?];
        let child = Command::new(folder.join(self.program))
            .args(&self.arguments)
            .current_dir(folder)
            .envs(environment.iter().cloned())
            .stdin(Stdio::null())
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        Ok(Process { child, output: [stdout, stderr] })
    }

    /// Paths in the scratch folder are given by their names alone.
    pub fn item(&self, status: Status, reason: &str, scratch: &Path) -> Item {
        let word = |word: &OsString| {
            Path::new(word).strip_prefix(scratch).unwrap_or(word.as_ref()).display().to_string()
        };
        let command = [self.program.into()].into_iter().chain(self.arguments.iter().map(word)).collect();
        Item { status, command, ..Item::skipped(self.part, &self.name, reason) }
    }

    pub fn judge(&self, exit: ExitStatus, [stdout, stderr]: &[String; 2], scratch: &Path) -> Item {
        let json: Value = serde_json::from_str(stdout).unwrap_or_default();
        let case = &json["cases"][0];
        let mut figures = match self.prints {
            Prints::Figures => json.clone(),
            Prints::Case => case["figures"].clone(),
            Prints::Test => Value::Null,
            Prints::TestNames => stdout.lines().filter_map(|line| line.strip_suffix(": test")).collect(),
        };
        if let Some(figures) = figures.as_object_mut() {
            figures.shift_remove("log");
        }
        let fault = self.fault(&figures, stdout, scratch);
        let status = match exit.code() {
            Some(0) if self.prints == Prints::Test && stdout.contains(" 1 ignored") => Status::Skipped,
            Some(0) if fault.is_none() => Status::Passed,
            Some(2) => Status::BadInput,
            Some(3) => Status::GpuFailed,
            Some(_) => Status::Failed,
            None => Status::Crashed,
        };
        let failures =
            case["failures"].as_array().map(|all| all.iter().filter_map(Value::as_str).collect::<Vec<_>>());
        let reason = match status {
            Status::Passed => String::new(),
            Status::Skipped => "it needs files that are not packed".into(),
            _ => (json["error"].as_str().map(String::from))
                .or(failures.filter(|all| !all.is_empty()).map(|all| all.join("; ")))
                .or(fault.filter(|_| exit.success() || figures.is_object()))
                .unwrap_or_else(|| format!("it ended with {exit}")),
        };
        let printed = if json.is_null() { format!("{stdout}{stderr}") } else { stderr.clone() };
        let output = if status.is_failure() { last_lines(&printed) } else { String::new() };
        Item { figures, output, ..self.item(status, &reason, scratch) }
    }

    /// What is wrong, whatever its exit status says.
    fn fault(&self, figures: &Value, stdout: &str, scratch: &Path) -> Option<String> {
        let is_some = |key: &str| {
            self.prints == Prints::Figures && figures[key].as_u64().is_some_and(|count| count > 0)
        };
        let lacks = |film: &String| !fs::metadata(scratch.join(film)).is_ok_and(|file| file.len() > 0);
        let ours = figures["comparisons"][0]["runs"].as_array().into_iter().flatten();
        let mut ours = ours.filter(|run| run["name"].as_str().is_some_and(|name| name.starts_with("throng")));
        let has_result = match self.prints {
            Prints::Figures | Prints::Case => figures.is_object(),
            Prints::Test => stdout.contains(" 1 passed"),
            Prints::TestNames => !figures[0].is_null(),
        };
        let faults = [
            (!has_result, "it printed no result"),
            (
                figures["finite"] == false || ours.any(|run| run["scores"].is_null()),
                "a ragdoll turned non-finite",
            ),
            (is_some("lost"), "ragdolls were lost"),
            (is_some("dropped_contacts"), "contacts were dropped"),
            (figures["repeats"]["same_hash"] == false, "its runs did not end in the same state"),
            (
                self.hash.as_ref().is_some_and(|hash| *hash != figures["hash"]),
                "it did not end as the first run did",
            ),
            (self.film.as_ref().is_some_and(lacks), "it left no film"),
        ];
        faults.into_iter().find(|fault| fault.0).map(|fault| fault.1.into())
    }
}

pub struct Process {
    pub child: Child,
    output: [File; 2],
}

impl Process {
    /// Stdout and stderr so far.
    pub fn output(&self) -> [String; 2] {
        self.output.each_ref().map(|mut file| {
            let mut bytes = Vec::new();
            _ = file.rewind().and_then(|()| file.take(MOST_BYTES).read_to_end(&mut bytes));
            String::from_utf8_lossy(&bytes).into_owned()
        })
    }
}

impl Drop for Process {
    /// It does not wait: a process that is stuck in a driver may never end.
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

pub fn last_lines(text: &str) -> String {
    let lines: Vec<String> = text.trim().lines().map(|line| line.chars().take(500).collect()).collect();
    lines[lines.len().saturating_sub(KEPT_LINES)..].join("\n")
}
