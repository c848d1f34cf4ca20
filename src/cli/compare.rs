//! `throng compare`: sets results side by side.

use std::path::PathBuf;

use serde_json::json;

use super::console::Console;
use super::flags::check_extension;
use super::status::Status;
use crate::error::Result;
use crate::io::{AtomicFile, Inputs, Targets};
use crate::run::{Entry, add_columns, comparison_page, comparison_text};

const EXAMPLES: &str = "Examples:
  throng bench crowd --json > laptop.json
  throng compare laptop.json server.json --report both.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// What `run`, `bench` or `test` printed with --json
    #[arg(required = true, value_name = "RESULTS.json")]
    results: Vec<PathBuf>,
    /// Write a page with the table, and plots of error against time
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Add a column with any figure of --json, as in dead or log.got_up; may be repeated
    #[arg(long, value_name = "FIGURE", value_delimiter = ',')]
    column: Vec<String>,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let page = open_page(arguments.report.as_ref())?;
    let read = || arguments.results.iter().map(|path| Entry::all_in_file(path)).collect::<Result<Vec<_>>>();
    let (mut entries, inputs) = Inputs::record(read).map(|(files, inputs)| (files.concat(), inputs))?;
    Targets::new(&arguments.report)?.protect(&inputs)?;
    add_columns(&mut entries, &arguments.column)?;
    write_page(page, &entries, console)?;
    console.result(&json!({ "entries": entries }), || comparison_text(&entries));
    Ok(Status::Done)
}

pub(super) fn open_page(path: Option<&PathBuf>) -> Result<Option<AtomicFile>> {
    path.map(|path| check_extension(path, "--report", "html").and_then(|()| AtomicFile::create(path)))
        .transpose()
}

pub(super) fn write_page(file: Option<AtomicFile>, entries: &[Entry], console: Console) -> Result<()> {
    let Some(mut file) = file else { return Ok(()) };
    file.write(comparison_page(entries, &console.command()).as_bytes())?;
    file.commit()
}
