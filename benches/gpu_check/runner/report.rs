//! What `report.json` holds.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use throng::{Error, Result};

use super::files::failure;

const FORMAT: &str = "throng gpu check";
const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Adapter,
    MainJob,
    Physics,
    Scenes,
    Repeats,
    Workloads,
    Frames,
    Rapier,
}

impl Part {
    pub const ALL: [Self; 8] = [
        Self::Adapter,
        Self::MainJob,
        Self::Physics,
        Self::Scenes,
        Self::Repeats,
        Self::Workloads,
        Self::Frames,
        Self::Rapier,
    ];

    pub fn title(self) -> &'static str {
        ["Adapter", "Main job", "Physics tests", "Scenes", "Repeats", "Workloads", "Frames", "Rapier"]
            [self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Skipped,
    Failed,
    TimedOut,
    BadInput,
    GpuFailed,
    Crashed,
}

impl Status {
    pub fn word(self) -> &'static str {
        ["passed", "skipped", "failed", "timed out", "bad input", "GPU failed", "crashed"][self as usize]
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Self::Passed | Self::Skipped => 0,
            Self::Failed | Self::TimedOut => 1,
            Self::BadInput => 2,
            Self::GpuFailed | Self::Crashed => 3,
        }
    }

    pub fn is_failure(self) -> bool {
        self.exit_status() > 0
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub part: Part,
    pub name: String,
    pub status: Status,
    /// Why it did not pass.
    pub reason: String,
    pub seconds: f64,
    /// From the packed folder. Empty if nothing was run.
    pub command: Vec<String>,
    /// The end of what it printed, unless it passed.
    pub output: String,
    pub film: Option<String>,
    /// What it printed as JSON.
    pub figures: Value,
}

impl Item {
    pub fn skipped(part: Part, name: &str, reason: &str) -> Self {
        Self {
            part,
            name: name.into(),
            status: Status::Skipped,
            reason: reason.into(),
            seconds: 0.0,
            command: Vec::new(),
            output: String::new(),
            film: None,
            figures: Value::Null,
        }
    }

    pub fn has_passed(&self) -> bool {
        self.status == Status::Passed
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Machine {
    pub system: String,
    pub processor: String,
    pub cores: usize,
    /// The packed libraries in use because the system lacks them.
    pub carried_libraries: Vec<String>,
    /// Why no graphics card was found.
    pub hints: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Adapter {
    pub adapter: String,
    pub backend: String,
    pub driver: String,
    pub software: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    format: String,
    version: u32,
    pub throng: String,
    pub quick: bool,
    pub budget_seconds: f64,
    pub seconds: f64,
    pub finished: bool,
    pub exit_status: u8,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    #[serde(flatten)]
    pub adapter: Adapter,
    pub machine: Machine,
    /// The files in the report's folder that a later check may replace.
    pub files: Vec<String>,
    pub items: Vec<Item>,
}

impl Report {
    pub fn new(quick: bool, budget_seconds: f64, machine: Machine) -> Self {
        let throng = env!("CARGO_PKG_VERSION").into();
        Self {
            format: FORMAT.into(),
            version: VERSION,
            throng,
            quick,
            budget_seconds,
            machine,
            ..Self::default()
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let fail = |cause: String| Error::input(cause).in_file(path);
        if !path.is_file() {
            return Err(fail("no such file".into()));
        }
        let json: Value =
            serde_json::from_slice(&std::fs::read(path).map_err(failure(path))?).unwrap_or_default();
        if json["format"] != FORMAT {
            return Err(fail("is not the report of a GPU check".into()));
        }
        if json["version"] != VERSION {
            return Err(fail(format!("is version {}, and this check reads {VERSION}", json["version"])));
        }
        Self::deserialize(json).map_err(|error| fail(error.to_string()))
    }

    /// A later attempt replaces a skipped item.
    pub fn add(&mut self, item: Item) {
        self.items
            .retain(|old| (old.part, &old.name, old.status) != (item.part, &item.name, Status::Skipped));
        self.items.push(item);
        [self.passed, self.failed, self.skipped] = counts(self.items.iter());
        self.exit_status = self.items.iter().map(|item| item.status.exit_status()).max().unwrap_or(0);
    }

    pub fn of(&self, part: Part) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().filter(move |item| item.part == part)
    }

    pub fn summary(&self) -> String {
        let verdict = match (self.failed, self.finished, self.skipped) {
            (1.., ..) => "Failed",
            (_, false, _) => "Not finished",
            (_, _, 1..) => "Nothing failed, but not everything was run",
            _ => "Passed",
        };
        let Self { passed, failed, skipped, seconds, .. } = self;
        format!("{verdict}: {passed} passed, {failed} failed and {skipped} skipped in {seconds:.0} s")
    }
}

/// Passed, failed and skipped.
pub fn counts<'a>(items: impl Iterator<Item = &'a Item> + Clone) -> [usize; 3] {
    let count = |status: Status| items.clone().filter(|item| item.status == status).count();
    let (passed, skipped) = (count(Status::Passed), count(Status::Skipped));
    [passed, items.count() - passed - skipped, skipped]
}
