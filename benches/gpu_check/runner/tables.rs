//! A report's figures as tables and a plot, for its page and for the docs.

use serde_json::Value;
use throng::short;

use super::report::{Item, Part, Report, counts};
use super::timings::TRIAL;

const ERRORS: [&str; 3] = ["gap_mm", "limit_deg", "overlap_mm"];
const ERROR_HEADINGS: &str = "Gap mm|Limit deg|Overlap mm";
const ERROR_NOTE: &str = "Errors are the 99th percentile in the worst step / in the last.";
const SHORTENED_NOTE: &str = "A workload is 600 steps. A run of fewer was shortened to save time: its ragdolls may still be \
    falling, so its last errors, its end speed and any verdict on them do not compare with a whole run's.";
const COLUMN_NOTE: &str = "Steady is the share of steps that are no hitch. MiB is the GPU memory in use. GB/s is the bytes \
    that a step must move over its time, and the next column is that as a share of what the adapter copies.";

pub struct Table {
    pub title: &'static str,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl Table {
    fn new(
        title: &'static str,
        headings: &str,
        rows: impl Iterator<Item = Vec<String>>,
        notes: &[&str],
    ) -> Self {
        let (headings, notes) = (headings.split('|').map(Into::into), notes.iter().map(|&note| note.into()));
        Self { title, headings: headings.collect(), rows: rows.collect(), notes: notes.collect() }
    }
}

/// The tables that have rows. Only items that passed have their figures shown.
pub fn all(report: &Report) -> Vec<Table> {
    let tables =
        [parts(report), main_job(report), workloads(report), stages(report), frames(report), rapier(report)];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

fn passed(report: &Report, part: Part) -> impl Iterator<Item = &Item> {
    report.of(part).filter(|item| item.has_passed() && item.name != TRIAL)
}

fn text(value: &Value) -> String {
    value.as_str().map(String::from).or(value.as_f64().map(short)).unwrap_or("-".into())
}

fn percent(value: &Value) -> String {
    value.as_f64().map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

fn cells(figures: &Value, keys: &[&str]) -> Vec<String> {
    keys.iter().map(|&key| text(&figures[key])).collect()
}

fn errors(figures: &Value) -> Vec<String> {
    let cell = |kind: &str| {
        let (worst, end) = (figures[kind]["worst_p99"].as_f64()?, figures[kind]["end_p99"].as_f64()?);
        Some(format!("{worst:.1} / {end:.2}"))
    };
    ERRORS.map(|kind| cell(kind).unwrap_or("-".into())).into()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn parts(report: &Report) -> Table {
    let row = |part: Part| {
        let numbers = counts(report.of(part)).map(|count| count.to_string());
        [part.title().into()].into_iter().chain(numbers).collect()
    };
    Table::new("Checks", "Part|Passed|Failed|Skipped", Part::ALL.into_iter().map(row), &[])
}

fn main_job(report: &Report) -> Table {
    let row = |item: &Item| {
        let figures = cells(&item.figures, &["ragdolls", "steps", "ms_per_step"]);
        [vec![item.name.clone()], figures, errors(&item.figures), vec![format!("{:.1}", item.seconds)]]
            .concat()
    };
    let headings = format!("Character|Ragdolls|Steps|ms a step|{ERROR_HEADINGS}|Seconds, with the film");
    Table::new("Main job", &headings, passed(report, Part::MainJob).map(row), &[ERROR_NOTE])
}

fn workloads(report: &Report) -> Table {
    let row = |Item { figures, .. }: &Item| {
        let (steps, traffic) = (&figures["step_ms"], &figures["traffic"]);
        let speed = cells(figures, &["workload", "quality", "ragdolls", "steps", "ms_per_step"]);
        let detail = vec![text(&steps["p99"]), percent(&steps["steady"]), text(&figures["gpu_mib"])];
        [speed, detail, vec![text(&traffic["gb_s"]), percent(&traffic["share_of_copy"])], errors(figures)]
            .concat()
    };
    let headings = format!(
        "Workload|Quality|Ragdolls|Steps|ms a step|p99 ms|Steady|MiB|GB/s|Of a copy|{ERROR_HEADINGS}"
    );
    Table::new(
        "Workloads",
        &headings,
        passed(report, Part::Workloads).map(row),
        &[ERROR_NOTE, COLUMN_NOTE, SHORTENED_NOTE],
    )
}

fn stages(report: &Report) -> Table {
    let timed = || passed(report, Part::Workloads).filter(|item| item.figures["stage_ms"].is_object());
    let mut names: Vec<&str> = Vec::new();
    for name in
        timed().filter_map(|item| item.figures["stage_ms"].as_object()).flat_map(|stages| stages.keys())
    {
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    let row = |item: &Item| [vec![item.name.clone()], cells(&item.figures["stage_ms"], &names)].concat();
    Table::new("Stages, in ms a step", &format!("Run|{}", names.join("|")), timed().map(row), &[])
}

fn frames(report: &Report) -> Table {
    let row = |item: &Item| {
        [vec![item.name.clone()], cells(&item.figures, &["ragdolls", "frames", "ms_per_frame"])].concat()
    };
    Table::new(
        "Frames at 1920x1080",
        "Crowd|Ragdolls|Frames|ms a frame",
        passed(report, Part::Frames).map(row),
        &[],
    )
}

fn rapier(report: &Report) -> Table {
    let headings = format!("Workload|Ragdolls|Steps|Engine|ms a step|{ERROR_HEADINGS}|End speed mm/s");
    let mut table = Table::new("Beside Rapier", &headings, std::iter::empty(), &[]);
    for Item { name, figures, .. } in passed(report, Part::Rapier) {
        let comparison = &figures["comparisons"][0];
        for run in list(&comparison["runs"]) {
            let (what, speed) =
                (cells(comparison, &["workload", "ragdolls", "steps"]), &run["scores"]["end_speed_mm_s"]);
            table.rows.push(
                [
                    what,
                    cells(run, &["name", "ms_per_step"]),
                    errors(&run["scores"]),
                    cells(speed, &["median"]),
                ]
                .concat(),
            );
        }
        if table.notes.is_empty() {
            table.notes.push(format!(
                "Rapier {} has {} threads. {ERROR_NOTE} {SHORTENED_NOTE}",
                text(&figures["rapier"]),
                figures["threads"]
            ));
            table.notes.extend(list(&figures["warnings"]).map(text));
        }
        table
            .notes
            .extend(list(&comparison["verdicts"]).map(|verdict| format!("{name}: {}.", text(verdict))));
    }
    table
}

/// Time against count, as SVG: each workload at the default quality, and Rapier on `crowd`.
pub fn plot(report: &Report) -> Option<String> {
    let ours =
        passed(report, Part::Workloads).map(|item| &item.figures).filter(|run| run["quality"] == "default");
    let comparisons = passed(report, Part::Rapier).map(|item| &item.figures["comparisons"][0]);
    let theirs =
        comparisons.filter(|comparison| comparison["workload"] == "crowd").flat_map(|one| list(&one["runs"]));
    let theirs = theirs.map(|run| (&run["name"], run)).filter(|(name, _)| text(name).starts_with("Rapier"));
    let mut lines: Vec<(&str, Vec<[f64; 2]>)> = Vec::new();
    for (name, run) in ours.map(|run| (&run["workload"], run)).chain(theirs) {
        let (name, point) = (name.as_str()?, [run["ragdolls"].as_f64()?, run["ms_per_step"].as_f64()?]);
        match lines.iter_mut().find(|line| line.0 == name) {
            Some((_, points)) => points.push(point),
            None => lines.push((name, vec![point])),
        }
    }
    lines.iter_mut().for_each(|(_, points)| points.sort_by(|a, b| a[0].total_cmp(&b[0])));
    let title = format!("ms a step on {}; Rapier runs crowd", report.adapter.adapter);
    (!lines.is_empty()).then(|| throng::plot_against_count(title, lines))
}
