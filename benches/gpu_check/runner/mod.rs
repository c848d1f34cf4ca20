//! Runs each check and timing as a process of its own, within a budget of time, and reports on them as it goes.

mod checks;
mod files;
mod job;
mod machine;
mod page;
mod report;
mod schedule;
mod tables;
pub mod timings;

use std::io::Write;
use std::path::{Path, PathBuf};

use throng::{Error, Result};

pub use self::files::pack;
use self::report::{Part, Report};
use self::schedule::Schedule;

const MINUTES: f64 = 8.0;
/// A quick check is sized to take one minute. This stops it where it takes much more.
const QUICK_MINUTES: f64 = 3.0;

#[derive(clap::Parser)]
#[command(
    override_usage = "run [OPTIONS] OUT\n       run --table REPORT.json\n       run --plot REPORT.json"
)]
pub struct Arguments {
    /// The folder for report.json, report.html and the films
    #[arg(required_unless_present_any = ["table", "plot"], conflicts_with_all = ["table", "plot"])]
    out: Option<PathBuf>,
    /// Do a little of every part: about a minute on lavapipe
    #[arg(long)]
    quick: bool,
    /// An index from `throng adapters`, or part of a name
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
    /// The most that it may take [default: 8, or 3 with --quick]
    #[arg(long, value_name = "N", value_parser = parse_minutes)]
    minutes: Option<f64>,
    /// Run nothing, and print a report's tables as Markdown
    #[arg(long, value_name = "REPORT.json", conflicts_with = "plot")]
    table: Option<PathBuf>,
    /// Run nothing, and print a report's plot as SVG
    #[arg(long, value_name = "REPORT.json")]
    plot: Option<PathBuf>,
    /// The packed folder
    #[arg(long, hide = true)]
    folder: PathBuf,
    /// Where a container's runtime puts NVIDIA's driver
    #[arg(long, hide = true, default_value = "/usr/local/nvidia")]
    nvidia: PathBuf,
}

fn parse_minutes(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|minutes| (0.01..=1e4).contains(minutes)).ok_or("it must be from 0.01 to 10000")
}

/// Returns the exit status.
pub fn execute(arguments: &Arguments) -> Result<u8> {
    if let Some(out) = &arguments.out {
        return check(arguments, out);
    }
    let text = export(arguments)?;
    std::io::stdout().write_all(text.as_bytes()).map_err(files::failure(Path::new("stdout"))).map(|()| 0)
}

/// What `--table` or `--plot` prints.
pub fn export(arguments: &Arguments) -> Result<String> {
    let path = arguments.table.as_ref().or(arguments.plot.as_ref()).expect("clap asks for one of them");
    let report = Report::read(path)?;
    match arguments.table {
        Some(_) => Ok(page::markdown(&report)),
        None => tables::plot(&report).ok_or_else(|| Error::input("has no times to plot").in_file(path)),
    }
}

fn check(arguments: &Arguments, out: &Path) -> Result<u8> {
    let minutes = arguments.minutes.unwrap_or(if arguments.quick { QUICK_MINUTES } else { MINUTES });
    let folder = std::path::absolute(&arguments.folder).map_err(files::failure(&arguments.folder))?;
    let characters = checks::characters_in(&folder)?;
    let mut report = Report::new(arguments.quick, 60.0 * minutes, machine::describe(&folder));
    report.files = files::claim(out, characters.iter().map(|character| character.film.clone()))?;
    let mut schedule = Schedule::new(report, folder, out)?;
    if let Some(adapter) = &arguments.adapter {
        schedule.environment.push(("WGPU_ADAPTER_NAME", adapter.into()));
    }

    machine::find_adapters(&mut schedule, &arguments.nvidia)?;
    match timings::probe(&mut schedule)? {
        Some(mut costs) => {
            checks::main_job(&mut schedule, &characters)?;
            let mut left_over = checks::physics(&mut schedule)?;
            left_over.extend(checks::scenes(&mut schedule)?);
            checks::repeats(&mut schedule)?;
            timings::workloads(&mut schedule, &mut costs)?;
            timings::frames(&mut schedule, &characters)?;
            timings::rapier(&mut schedule)?;
            timings::largest(&mut schedule, &mut costs)?;
            schedule.run_leftovers(left_over)?;
        }
        None => {
            for part in Part::ALL.into_iter().filter(|&part| part != Part::Adapter) {
                schedule.skip(part, "all", "the adapter did not complete a first run");
            }
        }
    }
    schedule.report.finished = true;
    schedule.write()?;
    _ = writeln!(std::io::stdout(), "{}\n{}", schedule.report.summary(), out.join(files::PAGE).display());
    Ok(schedule.report.exit_status)
}
