//! The artifacts of a failed case: the worst offender, its picture, and a snapshot from just before.

use std::path::{Path, PathBuf};

use super::results::CaseResult;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::AtomicFile;
use crate::render::{Camera, Renderer};
use crate::run::offender::{Offender, diagnostic_style, replay_to};
use crate::run::report::Report;
use crate::scene::Cast;
use crate::sim::{Measure, Outcome, OutcomeFlags, World};

const PICTURE_SIZE: [u32; 2] = [960, 600];
/// The snapshot is taken this many seconds before the offender's worst moment.
const LEAD_IN: f32 = 0.5;
/// A gap, a limit error and an overlap that count as equally bad.
const ALIKE: [f64; 3] = [20.0, 10.0, 40.0];
/// The longest stem of a file's name, well within what any system allows.
const LONGEST_STEM: usize = 100;

/// The worst offender for the first failed figure that has one, or else the ragdoll with the worst error.
pub(super) fn worst_offender(
    world: &mut World,
    report: &Report,
    faulty: &[&str],
) -> Result<Option<Offender>> {
    for figure in faulty {
        if let Some(offender) = offender_for(world, report, figure)? {
            return Ok(Some(offender));
        }
    }
    let worst =
        Measure::ALL.map(|measure| world.offenders(measure, 1)).into_iter().collect::<Result<Vec<_>>>()?;
    let badness = |worst: &crate::sim::WorstError| worst.value / ALIKE[worst.measure as usize];
    Ok(worst.concat().into_iter().max_by(|a, b| badness(a).total_cmp(&badness(b))).map(Offender::from))
}

fn offender_for(world: &mut World, report: &Report, figure: &str) -> Result<Option<Offender>> {
    let mut path = figure.split('.');
    let (group, last) = (path.next().unwrap_or_default(), world.steps());
    if let Some(measure) = Measure::ALL.into_iter().find(|measure| measure.name() == group) {
        return Ok(world.offenders(measure, 1)?.pop().map(Offender::from));
    }
    if let Some(flag) = OutcomeFlags::NAMES.iter().position(|&name| name == group) {
        let (step_hz, mut worst): (f32, Option<Offender>) = (world.settings().step_hz, None);
        world.visit_outcomes(|outcome| {
            let is_worse = |own: &Offender| worst.as_ref().is_none_or(|worst| own.severity > worst.severity);
            worst = Offender::flagged(&outcome, flag, step_hz).filter(is_worse).or(worst.take());
            Ok(())
        })?;
        return Ok(worst);
    }
    match (group, path.next()) {
        ("lost" | "finite" | "present", _) => {
            first(world, "last seen before it was lost", |outcome| outcome.lost)
        }
        ("asleep" | "seconds_to_sleep" | "end_speed_mm_s", _) => {
            let is_down = |outcome: &Outcome| outcome.last_seen == last && outcome.fell_at.is_some();
            let moving =
                first(world, "still moving", |outcome| is_down(outcome) && outcome.stopped_at.is_none())?;
            if moving.is_some() {
                return Ok(moving);
            }
            let asleep: Vec<bool> = world.states()?.iter().map(|state| state.asleep).collect();
            first(world, "still awake", |outcome| is_down(outcome) && !asleep[outcome.ragdoll.index()])
        }
        ("outside", Some(region)) => {
            let number = report.outside.get(region).and_then(|outside| outside.first);
            first(world, &format!("outside `{region}`"), |outcome| Some(outcome.ragdoll.index()) == number)
        }
        _ => Ok(None),
    }
}

/// The first ragdoll that meets a condition, as it was last seen.
fn first(world: &mut World, what: &str, condition: impl Fn(&Outcome) -> bool) -> Result<Option<Offender>> {
    find_first(world, |outcome, step_hz| {
        condition(outcome).then(|| Offender::last_seen(outcome, what, step_hz))
    })
}

fn find_first(
    world: &mut World,
    select: impl Fn(&Outcome, f32) -> Option<Offender>,
) -> Result<Option<Offender>> {
    let (step_hz, mut found) = (world.settings().step_hz, None);
    world.visit_outcomes(|outcome| {
        if found.is_none() {
            found = select(&outcome, step_hz);
        }
        Ok(())
    })?;
    Ok(found)
}

/// Replays the scene to the offender's worst moment. With no offender, the picture shows the crowd at the end.
pub(super) fn write_artifacts(
    gpu: &Gpu,
    cast: &Cast<'_>,
    last: u32,
    folder: &Path,
    result: &mut CaseResult,
) -> Result<()> {
    std::fs::create_dir_all(folder)
        .map_err(|error| Error::input(format!("cannot be made: {error}")).in_file(folder))?;
    let [picture_path, snapshot_path] = artifact_paths(folder, &result.name);
    let step = result.offender.as_ref().map_or(last, |offender| offender.step);
    let mut world = cast.builder(gpu)?.build(gpu)?;
    let before = step.saturating_sub(world.settings().steps_in(LEAD_IN));
    replay_to(&mut world, before, last)?;
    let mut file = AtomicFile::create(&snapshot_path)?;
    file.write(cast.snapshot(&mut world)?.as_bytes())?;
    file.commit()?;
    result.snapshot = Some(snapshot_path.display().to_string());

    replay_to(&mut world, step, last)?;
    let [width, height] = PICTURE_SIZE;
    let mut renderer = Renderer::new(gpu, width, height)?;
    let portrait =
        result.offender.as_ref().map_or(Ok(None), |offender| offender.picture(&mut world, &mut renderer))?;
    let picture = match portrait {
        Some(picture) => picture,
        None => {
            let camera = Camera::framing(&mut world, width as f32 / height as f32)?;
            renderer.set_style(diagnostic_style());
            renderer.picture(&mut world, &camera)?
        }
    };
    picture.save(&picture_path)?;
    result.picture = Some(picture_path.display().to_string());
    Ok(())
}

/// The paths of a case's picture and snapshot.
pub(crate) fn artifact_paths(folder: &Path, name: &str) -> [PathBuf; 2] {
    ["png", "snap"].map(|extension| folder.join(format!("{}.{extension}", stem_of(name))))
}

/// The checksum separates names that differ only in characters that a file's name cannot have.
fn stem_of(name: &str) -> String {
    let plain =
        name.chars().map(|letter| if letter.is_ascii_alphanumeric() || letter == '_' { letter } else { '-' });
    let plain: String = plain.collect();
    let end = &plain[plain.len().saturating_sub(LONGEST_STEM)..];
    format!("{}-{:08x}", end.trim_matches('-'), crc32fast::hash(name.as_bytes()))
}
