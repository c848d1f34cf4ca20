//! Everything that runs the `throng` executable: its commands, the manual's examples and the GPU check.

mod cli;
#[cfg(unix)]
mod gpu_check;
mod kit;
#[cfg(feature = "window")]
mod manual;

/// The path of the executable.
const THRONG: &str = env!("CARGO_BIN_EXE_throng");
