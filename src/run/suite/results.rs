//! The results of a suite, as they are printed, stored and merged.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cases::{Case, Shard};
use crate::error::{Error, Result};
use crate::io::read_text;
use crate::run::offender::Offender;

/// The version of the results file.
const VERSION: u64 = 1;

/// In the order of their exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CaseStatus {
    Passed,
    Failed,
    BadInput,
    GpuFailed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseResult {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) tags: Vec<String>,
    pub(crate) status: CaseStatus,
    /// The wall time that it took.
    pub(crate) seconds: f64,
    /// Why it did not pass.
    pub(crate) failures: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// The command that runs this case alone.
    pub(crate) command: String,
    /// The ragdoll most responsible for a failure.
    pub(crate) offender: Option<Offender>,
    pub(crate) picture: Option<String>,
    pub(crate) snapshot: Option<String>,
    /// The command that resumes from the snapshot.
    pub(crate) resume: Option<String>,
    /// A checksum of everything in the scene that affects the physics.
    pub(crate) digest: Option<String>,
    /// What `run --json` prints, or null if it did not get to the end.
    pub(crate) figures: Value,
}

impl CaseResult {
    pub(super) fn new(case: &Case, command: String) -> Self {
        Self {
            name: case.name.clone(),
            file: case.file.display().to_string(),
            tags: case.tags.clone(),
            status: CaseStatus::Passed,
            seconds: 0.0,
            failures: Vec::new(),
            warnings: Vec::new(),
            command,
            offender: None,
            picture: None,
            snapshot: None,
            resume: None,
            digest: None,
            figures: Value::Null,
        }
    }

    pub(super) fn fail(&mut self, status: CaseStatus, why: String) {
        self.status = self.status.max(status);
        self.failures.push(why);
    }

    /// Everything needed to investigate a failure.
    pub(crate) fn failure_details(&self) -> String {
        let leads = [
            ("look at", self.offender.as_ref().map(Offender::describe)),
            ("picture", self.picture.clone()),
            ("snapshot", self.resume.clone().or(self.snapshot.clone())),
            ("repeat", Some(self.command.clone())),
        ];
        let leads =
            leads.into_iter().filter_map(|(name, lead)| Some(format!("{:<10}{}", format!("{name}:"), lead?)));
        self.failures.iter().cloned().chain(leads).collect::<Vec<String>>().join("\n")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    version: u64,
    /// A checksum of the case names of all shards, which shows that the shards belong together.
    suite: String,
    shard: Option<Shard>,
    pub(crate) passed: usize,
    /// The cases that did not pass, for any reason.
    pub(crate) failed: usize,
    /// The cases left out by the filters and the shard.
    pub(crate) filtered_out: usize,
    pub(crate) seconds: f64,
    pub(crate) cases: Vec<CaseResult>,
}

impl Results {
    /// `chosen` are the cases of all the shards.
    pub(crate) fn new(chosen: &[Case], shard: Option<Shard>) -> Self {
        let names: Vec<&str> = chosen.iter().map(|case| case.name.as_str()).collect();
        let suite = format!("{:08x}", crc32fast::hash(names.join("\n").as_bytes()));
        Self {
            version: VERSION,
            suite,
            shard,
            passed: 0,
            failed: 0,
            filtered_out: 0,
            seconds: 0.0,
            cases: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, case: CaseResult) {
        *(if case.status == CaseStatus::Passed { &mut self.passed } else { &mut self.failed }) += 1;
        self.seconds += case.seconds;
        self.cases.push(case);
    }

    pub(crate) fn status(&self) -> CaseStatus {
        self.cases.iter().map(|case| case.status).max().unwrap_or(CaseStatus::Passed)
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let refuse = |cause: String| Error::input(cause).in_file(path);
        let json: Value = serde_json::from_str(&read_text(path)?)
            .map_err(|error| refuse(format!("is not JSON: {error}")))?;
        if let Some(error) = json["error"].as_str().filter(|_| json["cases"].is_null()) {
            return Err(refuse(format!("is of a run that could not start: {error}")));
        }
        if let Some(version) = json["version"].as_u64().filter(|&version| version != VERSION) {
            return Err(refuse(format!(
                "is of version {version}, and this throng reads results of version {VERSION}"
            )));
        }
        serde_json::from_value(json)
            .map_err(|error| refuse(format!("is not the results of `throng test`: {error}")))
    }

    /// Joins all the shards of one suite. A shard that is missing is an error, since its cases may have failed.
    pub(crate) fn merge(paths: &[PathBuf]) -> Result<Self> {
        let parts = paths.iter().map(|path| Self::read(path)).collect::<Result<Vec<Self>>>()?;
        let shard_of = |part: &Self| part.shard.unwrap_or(Shard { number: 1, of: 1 });
        let first = parts.first().ok_or_else(|| Error::input("there are no results to merge"))?;
        let mut numbers: HashSet<u32> = HashSet::new();
        for (part, path) in parts.iter().zip(paths) {
            if part.suite != first.suite || shard_of(part).of != shard_of(first).of {
                let cause =
                    format!("is not of the same cases, split the same way, as {}", paths[0].display());
                return Err(Error::input(cause).in_file(path));
            }
            if !numbers.insert(shard_of(part).number) {
                return Err(
                    Error::input(format!("is shard {}, as an earlier file is", shard_of(part))).in_file(path)
                );
            }
        }
        let of = shard_of(first).of;
        if let Some(number) = (1..=of).find(|number| !numbers.contains(number)) {
            return Err(Error::input(format!("the results of shard {number}/{of} are missing")));
        }
        let mut cases: Vec<CaseResult> = parts.iter().flat_map(|part| part.cases.clone()).collect();
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        let filtered_out = first.filtered_out.saturating_add(first.cases.len()).saturating_sub(cases.len());
        Ok(Self { shard: None, filtered_out, cases, ..first.clone() }.revised(|_| {}))
    }

    /// Changes each case, and counts them again.
    pub(crate) fn revised(self, revise: impl Fn(&mut CaseResult)) -> Self {
        let mut revised = Self { passed: 0, failed: 0, seconds: 0.0, cases: Vec::new(), ..self };
        for mut case in self.cases {
            revise(&mut case);
            revised.add(case);
        }
        revised
    }
}
