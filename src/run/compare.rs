//! Compares results side by side: those of a sweep, or of several runs or GPUs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result, find_by_name};
use crate::export::{Page, Plot, Series, short};
use crate::io::read_text;
use crate::scene::list_figures;

/// The part of a run's figures that is compared.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Entry {
    #[serde(default)]
    pub(crate) name: String,
    #[serde(default)]
    workload: String,
    adapter: String,
    ragdolls: u64,
    steps: u32,
    substeps: u32,
    ms_per_step: f64,
    gpu_mib: f64,
    #[serde(default = "every_6th")]
    sampled_every: u32,
    gap_mm: Errors,
    limit_deg: Errors,
    overlap_mm: Errors,
    end_speed_mm_s: Speeds,
    /// The figures that were asked for besides.
    #[serde(skip_deserializing, skip_serializing_if = "Map::is_empty")]
    columns: Map<String, Value>,
    #[serde(skip)]
    figures: Vec<(String, Value)>,
}

/// Older results have no `sampled_every`, and were sampled every 6th step.
fn every_6th() -> u32 {
    6
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Errors {
    worst_p99: f64,
    end_p99: f64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Speeds {
    median: f64,
}

type Column = (&'static str, fn(&Entry) -> f64);

/// The columns from `ERRORS_FROM` on are plotted against the step time.
const COLUMNS: [Column; 9] = [
    ("ragdolls", |entry| entry.ragdolls as f64),
    ("substeps", |entry| entry.substeps.into()),
    ("ms a step", |entry| entry.ms_per_step),
    ("MiB", |entry| entry.gpu_mib),
    ("gap, mm", |entry| entry.gap_mm.worst_p99),
    ("limit, deg", |entry| entry.limit_deg.worst_p99),
    ("overlap, mm", |entry| entry.overlap_mm.worst_p99),
    ("end overlap, mm", |entry| entry.overlap_mm.end_p99),
    ("end speed, mm/s", |entry| entry.end_speed_mm_s.median),
];
const ERRORS_FROM: usize = 4;
/// The columns that describe the worst step.
const WORST: Range<usize> = ERRORS_FROM..ERRORS_FROM + 3;
const NOTE: &str =
    "Errors are the 99th percentile in the worst step, or in the last; the end speed is the median.";
const SAMPLED_NOTE: &str = "\n* Sampled every 6th step. The true worst may be many times larger, so it does not \
                            compare with a figure that has no star.";

impl Entry {
    fn is_sampled(&self) -> bool {
        self.sampled_every > 1
    }

    /// Reads what `run`, `bench` or `test` printed with `--json`, or a line of that for each run.
    pub(crate) fn all_in_file(path: &Path) -> Result<Vec<Self>> {
        let (text, name) = (read_text(path)?, path.with_extension("").to_string_lossy().into_owned());
        let entries = serde_json::Deserializer::from_str(&text).into_iter().map(|json| {
            Self::all_in(&json.map_err(|error| Error::input(format!("is not JSON: {error}")))?, &name)
        });
        let entries = entries.collect::<Result<Vec<_>>>().and_then(|all| match all.is_empty() {
            true => Err(Error::input("is not JSON: it is empty")),
            false => Ok(all.concat()),
        });
        entries.map_err(|error| error.in_file(path))
    }

    pub(crate) fn all_in(json: &Value, name: &str) -> Result<Vec<Self>> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let runs: Vec<(String, &Value)> = match (json["runs"].as_array(), json["cases"].as_array()) {
            (Some(runs), _) => runs.iter().map(|run| (text(&run["variant"]), run)).collect(),
            (_, Some(cases)) => {
                let ran = cases.iter().filter(|case| case["figures"].is_object());
                ran.map(|case| (text(&case["name"]), &case["figures"])).collect()
            }
            _ => vec![(text(&json["variant"]), json)],
        };
        let entry = |(variant, run): (String, &Value)| {
            let entry = Self::deserialize(run).map_err(|error| match run["error"].as_str() {
                Some(error) => Error::input(format!("is of a run that failed: {error}")),
                None => {
                    Error::input(format!("is not what `run`, `bench` or `test` prints with --json: {error}"))
                }
            })?;
            Ok(Self { name: format!("{name} {variant}").trim().into(), figures: figures_in(run), ..entry })
        };
        runs.into_iter().map(entry).collect()
    }
}

fn figures_in(run: &Value) -> Vec<(String, Value)> {
    let mut figures = Vec::new();
    list_figures(run, "", &mut figures);
    figures.into_iter().map(|(name, value)| (name, value.clone())).collect()
}

/// Fails if a column is not among the figures of a run.
pub(crate) fn check_columns(run: &Value, columns: &[String]) -> Result<()> {
    check_names(figures_in(run).iter().map(|figure| &*figure.0).collect(), columns)
}

fn check_names(known: BTreeSet<&str>, columns: &[String]) -> Result<()> {
    let find = |column: &String| find_by_name("figure", column, known.iter().copied()).map(drop);
    columns.iter().try_for_each(find).map_err(|error| error.at("--column"))
}

/// A run that lacks a figure which another has gets an empty cell.
pub(crate) fn add_columns(entries: &mut [Entry], columns: &[String]) -> Result<()> {
    check_names(entries.iter().flat_map(|entry| &entry.figures).map(|figure| &*figure.0).collect(), columns)?;
    for entry in entries {
        let value_of = |column: &String| {
            entry.figures.iter().find(|figure| figure.0 == *column).map(|figure| figure.1.clone())
        };
        entry.columns =
            columns.iter().map(|column| (column.clone(), value_of(column).unwrap_or_default())).collect();
    }
    Ok(())
}

fn cell_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.as_f64().map_or_else(|| value.to_string(), short),
    }
}

fn note(entries: &[Entry]) -> String {
    [NOTE, if entries.iter().any(Entry::is_sampled) { SAMPLED_NOTE } else { "" }].concat()
}

fn rows(entries: &[Entry]) -> Vec<Vec<String>> {
    let asked = entries.iter().take(1).flat_map(|entry| entry.columns.keys().map(String::as_str));
    let heading = ["run"]
        .into_iter()
        .chain(COLUMNS.map(|column| column.0))
        .chain(asked)
        .chain(["adapter"])
        .map(String::from);
    let row = |entry: &Entry| {
        let mut numbers = COLUMNS.map(|column| short(column.1(entry)));
        numbers[WORST].iter_mut().filter(|_| entry.is_sampled()).for_each(|number| number.push('*'));
        let asked = entry.columns.values().map(cell_of);
        [entry.name.clone()].into_iter().chain(numbers).chain(asked).chain([entry.adapter.clone()]).collect()
    };
    [heading.collect()].into_iter().chain(entries.iter().map(row)).collect()
}

pub(crate) fn comparison_text(entries: &[Entry]) -> String {
    let rows = rows(entries);
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let numbers: String =
            (1..row.len() - 1).map(|column| format!("  {:>1$}", row[column], width(column))).collect();
        format!("{:<2$}{numbers}  {}\n", row[0], row[row.len() - 1], width(0))
    };
    rows.iter().map(line).collect::<String>() + &note(entries)
}

pub(crate) fn comparison_page(entries: &[Entry], command: &str) -> String {
    let mut page = Page::new("throng: runs compared");
    page.group("div class=\"wide\"", |page| page.table(&rows(entries)));
    page.add("p", &note(entries));
    page.add("h2", "Error against time");
    page.add(
        "p",
        "Lower and farther left is better. A line joins the runs of one adapter, workload and count.",
    );
    let (count, time) = (COLUMNS[0], COLUMNS[2]);
    page.group("div class=\"grid\"", |page| {
        for &error in &COLUMNS[ERRORS_FROM..] {
            page.plot(&plot(entries, [time, error], |entry| format!("{} ragdolls", entry.ragdolls)));
        }
        if entries.iter().any(|entry| entry.ragdolls != entries[0].ragdolls) {
            page.plot(&plot(entries, [count, time], |entry| format!("{} substeps", entry.substeps)));
        }
    });
    page.add("h2", "To repeat it");
    page.add("pre", command);
    page.finish()
}

fn plot(entries: &[Entry], [x, y]: [Column; 2], kind_of: fn(&Entry) -> String) -> Plot {
    let has_one_adapter = entries.iter().all(|entry| entry.adapter == entries[0].adapter);
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    sorted.sort_by(|a, b| x.1(a).total_cmp(&x.1(b)));
    let name_of = |entry: &Entry| {
        let sampling = if entry.is_sampled() { "sampled every 6th step" } else { "" };
        let parts =
            [if has_one_adapter { "" } else { &entry.adapter }, &entry.workload, &kind_of(entry), sampling];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<&str>>().join(", ")
    };
    let mut series: Vec<Series> = Vec::new();
    for name in entries.iter().map(name_of) {
        if series.iter().all(|known| known.name != name) {
            let members = sorted.iter().filter(|entry| name_of(entry) == name);
            let (points, notes) = members.map(|entry| ([x.1(entry), y.1(entry)], entry.name.clone())).unzip();
            series.push(Series { name, points, notes });
        }
    }
    Plot { title: y.0.into(), x_title: x.0, is_logarithmic: true, series }
}
