//! A CSV file with a row for each ragdoll.

use crate::error::{Error, Result};
use crate::io::AtomicFile;
use crate::sim::{Measure, Outcome, OutcomeFlags, World};

const FIRST_COLUMNS: [&str; 8] =
    ["ragdoll", "clip", "clip_time_s", "died_s", "time_to_rest_s", "x_m", "y_m", "z_m"];

pub(crate) fn write_outcomes(mut file: AtomicFile, world: &mut World) -> Result<()> {
    file.write(&line_of(&outcome_columns())?)?;
    visit_outcome_rows(world, |cells| file.write(&line_of(&cells)?))?;
    file.commit()
}

/// A slot that has never had a ragdoll has no row.
pub(crate) fn visit_outcome_rows(
    world: &mut World,
    mut visit: impl FnMut(Vec<String>) -> Result<()>,
) -> Result<()> {
    let is_spare: Vec<bool> = (0..world.ragdoll_count()).map(|index| world.is_spare(index)).collect();
    world.visit_outcomes(
        |outcome| if is_spare[outcome.ragdoll.index()] { Ok(()) } else { visit(cells_of(&outcome)) },
    )
}

pub(crate) fn outcome_columns() -> Vec<String> {
    let mut header: Vec<String> = FIRST_COLUMNS.map(String::from).into();
    for measure in Measure::ALL {
        let kind = measure.name().split('_').next().unwrap_or_default();
        header.extend([measure.name().into(), format!("{kind}_bone"), format!("{kind}_s")]);
    }
    // Scripts may go by a column's place: the older flags keep theirs, and `fell_s` stays last.
    let [flags @ .., contorted] = OutcomeFlags::NAMES;
    header.extend(flags.into_iter().chain(["lost", "knocked_down", contorted, "fell_s"]).map(String::from));
    header
}

fn line_of(cells: &[String]) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).map_err(|error| Error::input(error.to_string()))?;
    writer.into_inner().map_err(|error| Error::input(error.to_string()))
}

fn cells_of(outcome: &Outcome) -> Vec<String> {
    let number = |number: Option<f64>| number.map_or(String::new(), |number| format!("{number:.3}"));
    let clip = outcome.clip.as_ref();
    let mut cells = vec![
        outcome.ragdoll.index().to_string(),
        clip.map_or(String::new(), |clip| as_text(&clip.0)),
        number(clip.map(|clip| clip.1.into())),
        number(outcome.died_at),
        number(outcome.fell_at.zip(outcome.stopped_at).map(|(fell, stopped)| (stopped - fell).max(0.0))),
    ];
    cells.extend((0..3).map(|axis| number(outcome.place.map(|place| place[axis]))));
    for measure in Measure::ALL {
        let worst = outcome.worst.iter().find(|worst| worst.measure == measure);
        cells.extend([
            number(worst.map(|worst| worst.value).or(outcome.place.map(|_| 0.0))),
            worst.map_or(String::new(), |worst| as_text(&worst.bone)),
            number(worst.map(|worst| worst.seconds)),
        ]);
    }
    let ([flags @ .., contorted], digit) =
        (outcome.flags.to_array(), |flag: bool| u8::from(flag).to_string());
    cells.extend(flags.into_iter().chain([outcome.lost, outcome.knocked_down]).map(digit));
    cells.extend([digit(contorted), number(outcome.fell_at)]);
    cells
}

/// An apostrophe keeps a spreadsheet from taking a name for a formula.
fn as_text(name: &str) -> String {
    let is_formula = name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name.to_owned() }
}
