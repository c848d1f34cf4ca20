//! Results go to stdout; progress, warnings and errors to stderr.

use std::io::{self, Write};
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use super::call::Call;
use super::shell::command_line;
use crate::error::Error;
use crate::run::interrupt_this_thread;

/// The first failure to write to stdout. The command goes on, so that its files are still written.
static STDOUT_FAILURE: OnceLock<Error> = OnceLock::new();

/// A reader that has gone away, as `head` does, is no failure.
pub(super) fn check_stdout(written: io::Result<()>) {
    if let Err(error) = written.and_then(|()| io::stdout().flush())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        STDOUT_FAILURE.get_or_init(|| Error::input(format!("stdout cannot be written: {error}")));
    }
}

pub(super) fn stdout_failure() -> Option<&'static Error> {
    STDOUT_FAILURE.get()
}

#[derive(Clone, Copy)]
pub(super) struct Console<'a> {
    pub(super) json: bool,
    /// A program that has called the command gets all that would be printed.
    pub(super) call: Option<&'a Call<'a>>,
}

impl Console<'_> {
    pub(super) fn printing(json: bool) -> Self {
        Self { json, call: None }
    }

    /// The command line, quoted for a shell.
    pub(super) fn command(self) -> String {
        self.call.map_or_else(
            || command_line(std::env::args_os().skip(1)),
            |call| command_line(call.words.iter().cloned()),
        )
    }

    /// Prints the object or the text.
    pub(super) fn result(self, object: &impl Serialize, text: impl FnOnce() -> String) {
        if let Some(call) = self.call {
            return call.caller.result(serde_json::to_string(object).unwrap_or_default());
        }
        let output =
            if self.json { serde_json::to_string(object).unwrap_or_default() } else { printable(&text()) };
        check_stdout(writeln!(io::stdout(), "{}", output.trim_end()));
    }

    /// Prints an intermediate line: to stdout, or with `--json` to stderr.
    pub(super) fn line(self, text: &str) {
        match self.json {
            _ if self.call.is_some() => {}
            true => drop(writeln!(io::stderr(), "{}", printable(text))),
            false => check_stdout(writeln!(io::stdout(), "{}", printable(text))),
        }
    }

    #[cfg(feature = "window")]
    pub(super) fn refuse_json(self) -> crate::Result<()> {
        if self.json { Err(Error::input("--json is for commands that open no window")) } else { Ok(()) }
    }

    pub(super) fn warn(self, warnings: &[String]) {
        for warning in warnings {
            match self.call {
                Some(call) => call.caller.warn(warning),
                None => drop(writeln!(io::stderr(), "warning: {}", printable(warning))),
            }
        }
    }

    pub(super) fn fail(self, error: &Error) {
        let _ = writeln!(io::stderr(), "error: {}", printable(&error.to_string()));
        if self.json {
            self.result(&json!({ "error": error.to_string() }), String::new);
        }
    }

    /// Does some work with a progress bar, which shows only at a terminal.
    pub(super) fn with_progress<R>(self, work: impl FnOnce(&mut dyn FnMut(u64, u64)) -> R) -> R {
        if let Some(call) = self.call {
            return work(&mut |done, total| {
                call.caller.progress(done, total);
                if call.caller.wants_to_stop() {
                    interrupt_this_thread();
                }
            });
        }
        let style = ProgressStyle::with_template("{wide_bar} step {pos}/{len}, {eta} left");
        let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let result = work(&mut |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        });
        bar.finish_and_clear();
        result
    }
}

/// Names come from users' files, and must not reach the terminal as control codes.
fn printable(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}
