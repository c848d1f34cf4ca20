//! The commands, called by another program in its own process.

use std::ffi::OsString;

use clap::Parser;

use super::console::Console;
use super::{Arguments, execute, usage_cause};
use crate::error::{Error, Result};
use crate::scene::Scene;

/// Receives what a command would print.
pub trait Caller {
    /// The object of `--json`.
    fn result(&self, json: String);
    /// A warning, as soon as it is known.
    fn warn(&self, warning: &str);
    /// The steps done and the total, after each step.
    fn progress(&self, done: u64, total: u64);
    /// Whether the command should end as it would on Ctrl-C.
    fn wants_to_stop(&self) -> bool;
}

pub(super) struct Call<'a> {
    pub(super) words: &'a [OsString],
    /// It takes the place of the input of `run`.
    pub(super) scene: Option<&'a Scene>,
    pub(super) caller: &'a dyn Caller,
}

/// Returns the exit status. `words` come after `throng`. Calls share their device, and so its compiled kernels.
pub fn call(words: &[OsString], scene: Option<&Scene>, caller: &dyn Caller) -> Result<u8> {
    let arguments = Arguments::try_parse_from(["throng".into()].iter().chain(words));
    let arguments = arguments.map_err(|error| {
        let hint =
            error.get(clap::error::ContextKind::SuggestedArg).map(|flag| format!("; did you mean `{flag}`?"));
        Error::input(usage_cause(&error) + &hint.unwrap_or_default())
    })?;
    let console = Console { json: true, call: Some(&Call { words, scene, caller }) };
    execute(&arguments.command, console).map(|status| status as u8)
}
