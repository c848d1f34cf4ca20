//! The program behind `./dev gpu`; `docs/internals/testing.md` describes it.
//!
//! The runner starts it again for `frames` and `peers`, since a file for each would not fit in the packed folder.

#[path = "../common/frame_timer.rs"]
mod frame_timer;
mod frames;
#[path = "../peers/mod.rs"]
mod peers;
mod runner;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use throng::ErrorKind;

#[derive(Parser)]
enum Command {
    /// What the packed folder's `run` does
    #[command(name = "run", bin_name = "run", about = "Checks and times this machine's GPU")]
    Run(runner::Arguments),
    /// Copies a staged folder, leaving other files alone
    Pack { staged: PathBuf, folder: PathBuf },
    /// Times drawing
    Frames { character: PathBuf, count: u32 },
    /// The `peers` benchmark
    Peers {
        #[arg(allow_hyphen_values = true)]
        words: Vec<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(arguments) => runner::execute(&arguments),
        Command::Pack { staged, folder } => runner::pack(&staged, &folder).map(|()| 0),
        Command::Frames { character, count } => frames::print_time(&character, count).map(|()| 0),
        Command::Peers { words } => peers::compare(words.into_iter()).map(|()| 0),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        if error.kind() == ErrorKind::Gpu { 3 } else { 2 }
    }))
}
