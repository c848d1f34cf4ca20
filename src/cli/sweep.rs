//! `--sweep`, which `run` and `bench` share.

use serde::Serialize;
use serde_json::{Value, json};

use super::flags::{SceneFlags, parse_setting};
use super::summary;
use crate::error::{Error, Result};
use crate::run::{Entry, Outputs, Report, add_columns, comparison_text};
use crate::scene::{Scene, Sweep, Variant};

#[derive(clap::Args)]
#[command(next_help_heading = "Sweeps")]
pub(super) struct SweepFlags {
    /// Run it with each of these values of count, quality or a scene key, as in seed=1,2,3; may be repeated
    #[arg(long, value_name = "KEY=VALUES", value_parser = parse_setting)]
    sweep: Vec<(String, String)>,
    /// Add a column to its table with any figure of --json, as in dead or log.got_up; may be repeated
    #[arg(long, value_name = "FIGURE", value_delimiter = ',', requires = "sweep")]
    pub(super) column: Vec<String>,
}

/// One run's result, as `--json` prints it.
#[derive(Serialize)]
pub(super) struct Named<'a, T> {
    pub(super) workload: &'a str,
    /// The values of a sweep.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) variant: String,
    #[serde(flatten)]
    pub(super) result: T,
}

impl SweepFlags {
    pub(super) fn is_on(&self) -> bool {
        !self.sweep.is_empty()
    }

    /// With no sweep there is one, which sets nothing. `outputs` are without the report.
    pub(super) fn variants(&self, outputs: &Outputs) -> Result<Vec<Variant>> {
        if self.is_on() && !summary::written(outputs).is_empty() {
            return Err(Error::input(
                "each run of a --sweep would write over the last one's files; only --report can be used",
            ));
        }
        let mut sweep = Sweep::default();
        self.sweep.iter().for_each(|(key, values)| sweep.add_text(key, values));
        sweep.variants()
    }

    /// The JSON of all the runs, and the rows of their table.
    pub(super) fn results<T: Serialize>(
        &self,
        workload: &str,
        runs: &[Named<T>],
    ) -> Result<(Value, Vec<Entry>)> {
        let all = json!({ "workload": workload, "runs": runs });
        let mut entries = Entry::all_in(&all, workload)?;
        add_columns(&mut entries, &self.column).map(|()| (all, entries))
    }
}

pub(super) fn check_not_set(variant: &Variant, is_set: impl Fn(&str) -> bool) -> Result<()> {
    match variant.0.iter().find(|(key, _)| is_set(key)) {
        Some((key, _)) => Err(Error::input(format!("`{key}` is swept, and another flag sets it too"))),
        None => Ok(()),
    }
}

pub(super) fn varied(mut scene: Scene, variant: &Variant, flags: &SceneFlags) -> Result<Scene> {
    variant.apply_quality(&mut scene)?;
    flags.apply(&mut scene)?;
    variant.apply(&mut scene).map(|()| scene)
}

/// The table, what failed in each run, and what was written.
pub(super) fn text<'a>(
    entries: &[Entry],
    runs: impl Iterator<Item = (&'a String, &'a Report)>,
    outputs: &Outputs,
) -> String {
    let failures = runs.flat_map(|(variant, report)| {
        report.failures().into_iter().map(move |(_, why)| format!("FAILED  {variant}: {why}"))
    });
    let notes: Vec<String> = failures.chain(summary::written(outputs)).collect();
    format!("{}\n\n{}", comparison_text(entries), notes.join("\n"))
}
