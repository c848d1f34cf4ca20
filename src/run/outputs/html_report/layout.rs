//! Lays out the HTML report.

use serde_json::{Value, json};

use crate::export::{Page, Photo, Plot, short};
use crate::run::offender::Offender;
use crate::run::report::Report;
use crate::scene::{Cast, list_figures};

/// The figures are split among this many tables.
const COLUMNS: usize = 3;

fn cell(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => short(number.as_f64().unwrap_or_default()),
        Value::String(text) => text.clone(),
        Value::Null => "none".into(),
        _ => value.to_string(),
    }
}

/// What was gathered during the run.
pub(super) struct Contents<'a> {
    pub(super) command: Option<&'a str>,
    pub(super) plots: &'a [Plot],
    pub(super) stills: &'a [Photo],
    pub(super) offenders: &'a [(Offender, Option<Photo>)],
    pub(super) sample: &'a [Photo],
}

impl Contents<'_> {
    pub(super) fn to_html(&self, cast: &Cast<'_>, report: &Report) -> String {
        let mut page = Page::new(&format!("throng: {}", cast.scene.title()));
        add_verdict(&mut page, report);
        add_photos(&mut page, "Stills", self.stills.iter());
        page.add("h2", "Over time");
        page.group("div class=\"grid\"", |page| self.plots.iter().for_each(|plot| page.plot(plot)));
        add_photos(
            &mut page,
            "Worst offenders",
            self.offenders.iter().filter_map(|offender| offender.1.as_ref()),
        );
        for (offender, _) in self.offenders.iter().filter(|offender| offender.1.is_none()) {
            page.add("p", &offender.describe());
        }
        add_photos(&mut page, "A random sample", self.sample.iter());
        add_figures(&mut page, report);
        page.add("h2", "To repeat it");
        self.command.iter().for_each(|command| page.add("pre", command));
        page.group("details", |page| {
            page.add("summary", "The scene, with all that was set over it");
            page.add("pre", &cast.scene.text());
        });
        page.finish()
    }
}

fn add_verdict(page: &mut Page, report: &Report) {
    let (all, figures) = (report.expectations.len(), &report.figures);
    let faults = report.faults();
    faults.iter().for_each(|(_, why)| page.add("p class=\"failed\"", &format!("Failed: {why}.")));
    match report.expectations.iter().filter(|verdict| !verdict.passed).count() {
        0 if !faults.is_empty() => {}
        0 if all == 0 => page.add("p class=\"neutral\"", "The scene expects nothing."),
        0 => page.add("p class=\"passed\"", &format!("Passed: {all} of {all} expectations held.")),
        failed => {
            page.add("p class=\"failed\"", &format!("Failed: {failed} of {all} expectations did not hold."))
        }
    }
    report.warnings.iter().for_each(|warning| page.add("p class=\"warning\"", warning));
    let seconds = short(f64::from(figures.steps) / f64::from(report.step_hz));
    let (ms, adapter) = (short(report.ms_per_step), &report.adapter);
    page.add("p", &format!("{} ragdolls for {seconds} s, at {ms} ms a step on {adapter}.", figures.ragdolls));
    let verdicts = report.expectations.iter().map(|verdict| {
        let mark = if verdict.passed { "ok" } else { "FAILED" };
        let value = verdict.void.map_or_else(|| cell(&verdict.value), |why| format!("none: {why}"));
        vec![mark.into(), verdict.figure.clone(), value, verdict.expected.clone()]
    });
    if all > 0 {
        let heading = ["", "Figure", "Was", "Expected"].map(String::from).into();
        page.table(&[heading].into_iter().chain(verdicts).collect::<Vec<Vec<String>>>());
    }
}

fn add_photos<'a>(page: &mut Page, heading: &str, photos: impl Iterator<Item = &'a Photo>) {
    let mut photos = photos.peekable();
    if photos.peek().is_some() {
        page.add("h2", heading);
        page.group("div class=\"grid\"", |page| photos.for_each(|photo| page.photo(photo)));
    }
}

fn add_figures(page: &mut Page, report: &Report) {
    let (json, mut figures) = (json!(report), Vec::new());
    list_figures(&json, "", &mut figures);
    page.add("h2", "Figures");
    page.group("div class=\"grid\"", |page| {
        for column in figures.chunks(figures.len().div_ceil(COLUMNS)) {
            let rows = column.iter().map(|(name, value)| vec![name.clone(), cell(value)]);
            page.table(&[vec!["Figure".into(), "Value".into()]].into_iter().chain(rows).collect::<Vec<_>>());
        }
    });
}
