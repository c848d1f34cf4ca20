//! `throng check`: finds the problems in a rig.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::console::Console;
use super::flags::{CharacterFlags, GpuFlags};
use super::status::Status;
use crate::error::{Error, Result};
use crate::io::extension_of;
use crate::rig::{FitOptions, Severity};
use crate::run::{RigReport, check_dressed};
use crate::scene::Scene;

const EXAMPLES: &str = "Examples:
  throng check hero.rdl       a saved rig
  throng check hero.glb       the rig that would be fitted
  throng check battle.toml    every crowd's rig, as the scene changes it";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A rig (.rdl), a character, an MJCF model (.xml) or a scene (.toml)
    input: PathBuf,
    /// Only look the rig over, which needs no GPU
    #[arg(long)]
    no_run: bool,
    #[command(flatten)]
    character: CharacterFlags,
    #[command(flatten)]
    gpu: GpuFlags,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let mut scene = Scene::open(&arguments.input)?;
    arguments.character.apply(&mut scene)?;
    let cast = scene.cast()?;
    console.warn(&cast.warnings());
    let gpu = (!arguments.no_run).then(|| arguments.gpu.open(console)).transpose()?;
    let mut reports: Vec<(String, RigReport)> = Vec::new();
    for (place, rig, character, own) in cast.crowd_rigs() {
        let bare = rig.without_accessories(own);
        let report = match &gpu {
            Some(gpu) => check_dressed(gpu, &bare, rig, character),
            None => RigReport::new(&bare, character, &FitOptions::default()),
        };
        let file = arguments.input.display();
        let name = if extension_of(&arguments.input) == "toml" {
            format!("{file}, {place}")
        } else {
            file.to_string()
        };
        reports.push((name, report.map_err(|error| error.in_file(&arguments.input))?));
    }
    if reports.is_empty() {
        return Err(Error::input("has no crowd, and so no rig to check").in_file(&arguments.input));
    }
    let texts = reports.iter().map(|(name, report)| describe(name, report));
    console.result(&as_json(&reports), || texts.collect::<Vec<String>>().join("\n\n"));
    Ok(if reports.iter().all(|entry| entry.1.passed()) { Status::Done } else { Status::ExpectationFailed })
}

/// The first rig's figures and all rigs' problems, with each rig's own report under `rigs`.
fn as_json(reports: &[(String, RigReport)]) -> Value {
    let named = |(name, report): &(String, RigReport)| {
        let mut object = json!(report);
        object["name"] = json!(name);
        object
    };
    let mut whole = json!(reports[0].1);
    whole["problems"] =
        reports.iter().flat_map(|entry| &entry.1.problems).map(|problem| json!(problem)).collect();
    whole["rigs"] = reports.iter().map(named).collect();
    whole
}

pub(super) fn describe(name: &str, report: &RigReport) -> String {
    let RigReport { bodies, joints, mass_kg, height_m, problems, .. } = report;
    let mut lines =
        vec![format!("{name}: {bodies} bodies, {joints} joints, {mass_kg:.1} kg, {height_m:.2} m tall")];
    if let Some((coverage, excess)) = report.coverage.zip(report.excess) {
        lines.push(format!("coverage {coverage:.3} of the skin, excess {excess:.3} of the colliders"));
    }
    for problem in problems {
        let severity = if problem.severity == Severity::Error { "error" } else { "warning" };
        lines.push(format!("{severity}: `{}`: {}", problem.bone, problem.message));
    }
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let ran = match (report.simulated, errors) {
        (true, 0) => "; it is still with no gravity, and settles when dropped",
        _ => "",
    };
    lines.push(format!("errors: {errors}, warnings: {}{ran}", problems.len() - errors));
    lines.join("\n")
}
