//! What a host asks of the next step, who is in each slot, and the log of what has happened.

mod commands;
mod host_writes;
mod log;
mod slots;

pub(crate) use commands::Commands;
#[cfg(test)]
pub(crate) use host_writes::HOST_WRITES_SHADER;
pub(crate) use log::Log;
pub use log::{EventKind, LoggedEvent};
pub(crate) use slots::{Occupant, Slots};
