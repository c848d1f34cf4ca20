//! `cargo bench --features rapier --bench peers -- [WORKLOAD] [--count N,N,...] [--steps N] [--plot OUT.svg] [--json]`

// The GPU check includes it too.
#[path = "mod.rs"]
mod peers;

use std::process::ExitCode;

fn main() -> ExitCode {
    match peers::compare(std::env::args().skip(1)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
