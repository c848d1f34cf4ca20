//! The command line: one thin file per command.

mod adapters;
mod bake_flags;
mod bench;
mod call;
mod check;
mod choices;
mod compare;
mod completions;
mod console;
#[cfg(feature = "window")]
mod edit;
mod flags;
mod info;
mod judge;
mod new;
#[cfg(not(feature = "window"))]
mod no_window;
mod retarget_template;
mod rig;
mod run;
mod shell;
mod status;
mod summary;
mod sweep;
mod test;
#[cfg(feature = "window")]
mod view;

use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind as UsageKind;
use clap::{Parser, Subcommand};
use serde_json::json;

pub use self::call::{Caller, call};
use self::console::{Console, check_stdout, stdout_failure};
#[cfg(not(feature = "window"))]
use self::no_window::{self as edit, self as view};
pub use self::shell::shell_word;
use self::status::Status;
use crate::error::{ErrorKind, Result};
use crate::io::AtomicFile;

const EXAMPLES: &str = "Examples:
  throng run --image crowd.png                          the built-in scene
  throng run knight.glb --count 10000 --image pile.png  a crowd of your own character
  throng new crowd knight.glb                           a scene file to edit
  throng rig knight.glb -o knight.rdl                   a ragdoll to keep and edit
  throng bench crowd --count 4096                       how fast is this GPU?

Exit status: 0 done; 1 an expectation or the physics failed; 2 bad usage or input; 3 no usable GPU, or it failed.";

/// Simulates crowds of ragdolls on the GPU.
#[derive(Parser)]
#[command(name = "throng", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on stdout, and nothing else
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene or a character without a window, and print the figures
    #[command(allow_negative_numbers = true)]
    Run(run::Arguments),
    /// Watch a scene in a window and poke at it, or play a pose file
    #[command(allow_negative_numbers = true)]
    View(view::Arguments),
    /// Tune a character's ragdoll in a window
    Edit(edit::Arguments),
    /// Time a reference workload (field, crowd or heap) or a scene
    #[command(allow_negative_numbers = true)]
    Bench(bench::Arguments),
    /// Score any engine's poses of the reference humanoid
    #[command(allow_negative_numbers = true)]
    Judge(judge::Arguments),
    /// Fit a ragdoll to a character, or convert a rig
    #[command(allow_negative_numbers = true)]
    Rig(rig::Arguments),
    /// Say what is wrong with a rig, and where
    #[command(allow_negative_numbers = true)]
    Check(check::Arguments),
    /// Run scenes, or folders of them, against their [expect]
    #[command(allow_negative_numbers = true)]
    Test(Box<test::Arguments>),
    /// Set the results of several runs or GPUs side by side
    Compare(compare::Arguments),
    /// List a character's size, bones, meshes and clips
    #[command(allow_negative_numbers = true)]
    Info(info::Arguments),
    /// Write a commented scene file from a built-in one
    New(new::Arguments),
    /// List the GPUs, and say why one may be missing
    #[command(
        after_help = "Examples:\n  throng adapters\n  throng run --adapter 1    use the second in the list"
    )]
    Adapters,
    /// Write completions for a shell
    Completions(completions::Arguments),
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return refuse_usage(&error),
    };
    let console = Console::printing(arguments.json);
    let status = execute(&arguments.command, console).unwrap_or_else(|error| {
        console.fail(&error);
        if error.kind() == ErrorKind::Gpu { Status::GpuFailed } else { Status::BadInput }
    });
    exit(status)
}

fn execute(command: &Command, console: Console) -> Result<Status> {
    match command {
        Command::Run(arguments) => run::execute(arguments, console),
        Command::View(arguments) => view::execute(arguments, console),
        Command::Edit(arguments) => edit::execute(arguments, console),
        Command::Bench(arguments) => bench::execute(arguments, console),
        Command::Judge(arguments) => judge::execute(arguments, console),
        Command::Rig(arguments) => rig::execute(arguments, console),
        Command::Check(arguments) => check::execute(arguments, console),
        Command::Test(arguments) => test::execute(arguments, console),
        Command::Compare(arguments) => compare::execute(arguments, console),
        Command::Info(arguments) => info::execute(arguments, console),
        Command::New(arguments) => new::execute(arguments, console),
        Command::Completions(arguments) => Ok(completions::execute(arguments, console)),
        Command::Adapters => adapters::execute(console),
    }
}

/// Writes a file whole or not at all. The GPU check writes its reports with it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write(bytes)?;
    file.commit()
}

fn exit(status: Status) -> ExitCode {
    let status = stdout_failure().map_or(status, |error| {
        Console::printing(false).fail(error);
        status.max(Status::BadInput)
    });
    if status == Status::GpuFailed {
        exit_at_once(status);
    }
    ExitCode::from(status as u8)
}

/// A driver may still be at its hung work, and crashes if its libraries' exit handlers run meanwhile.
fn exit_at_once(status: Status) -> ! {
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    let _ = std::io::Write::flush(&mut std::io::stdout());
    _exit(status as std::ffi::c_int)
}

fn refuse_usage(error: &clap::Error) -> ExitCode {
    let printed = error.print();
    if matches!(error.kind(), UsageKind::DisplayHelp | UsageKind::DisplayVersion) {
        check_stdout(printed);
        return exit(Status::Done);
    }
    if std::env::args_os().any(|argument| argument == "--json") {
        Console::printing(true).result(&json!({ "error": usage_cause(error) }), String::new);
    }
    exit(Status::BadInput)
}

/// The first paragraph of clap's message.
fn usage_cause(error: &clap::Error) -> String {
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    cause.split_whitespace().collect::<Vec<&str>>().join(" ")
}
