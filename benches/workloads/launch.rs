//! The time from starting the command to the end of its first step.

use std::process::Command;
use std::time::Instant;

use throng::{Error, Result, WorldSettings};

pub const LAUNCH_ROW: &str = "launch";
/// On a GPU and in software.
pub const LAUNCH_COUNTS: [u32; 2] = [100_000, 1024];

/// Times a whole run of one step, so its figures and its exit count too.
pub fn print_launch_time(count: u32) -> Result<()> {
    let Some(program) = option_env!("CARGO_BIN_EXE_throng").filter(|_| cfg!(feature = "cli")) else {
        println!("{LAUNCH_ROW:<20} needs the `cli` feature");
        return Ok(());
    };
    let one_step = WorldSettings::default().step_hz.recip().to_string();
    let launch = || {
        let (mut command, started) = (Command::new(program), Instant::now());
        command.args(["run", "builtin:reference", "--count", &count.to_string(), "--seconds", &one_step]);
        match command.output() {
            Ok(output) if output.status.success() => Ok(started.elapsed().as_secs_f64()),
            Ok(output) => Err(Error::input(String::from_utf8_lossy(&output.stderr).trim()).in_file(program)),
            Err(error) => Err(Error::input(format!("cannot be run: {error}")).in_file(program)),
        }
    };
    let (first, warm) = (launch()?, launch()?);
    println!(
        "{LAUNCH_ROW:<20}{warm:>11.3} s with warm caches, after {first:.3} s the first time; {count} ragdolls"
    );
    Ok(())
}
