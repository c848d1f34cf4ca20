//! `throng completions`: writes completions for a shell.

use clap::CommandFactory;
use serde_json::json;

use super::console::Console;
use super::status::Status;

const EXAMPLES: &str = "Examples:
  throng completions bash > ~/.local/share/bash-completion/completions/throng
  throng completions fish > ~/.config/fish/completions/throng.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Status {
    let mut script: Vec<u8> = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Arguments::command(), "throng", &mut script);
    let script = String::from_utf8_lossy(&script);
    console.result(&json!({ "script": script }), || script.replace('\t', "    "));
    Status::Done
}
