//! Stands in for `view` and `edit` in a build without the `window` feature.

use std::ffi::OsString;

use super::console::Console;
use super::status::Status;
use crate::error::{Error, Result};

const CAUSE: &str = "this throng was built without the `window` feature, which `view` and `edit` need; \
    build it with `cargo build --release` or `cargo install --path .`, which include it";

#[derive(clap::Args)]
#[command(after_help = format!("Not available: {CAUSE}."))]
pub(super) struct Arguments {
    #[arg(hide = true, allow_hyphen_values = true)]
    ignored: Vec<OsString>,
}

pub(super) fn execute(_: &Arguments, _: Console) -> Result<Status> {
    Err(Error::input(CAUSE))
}
