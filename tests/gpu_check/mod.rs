//! The runner of `./dev gpu`, on stand-ins for its programs that pass, fail, crash and hang; and on the real command.

mod folders;
mod harness;
#[path = "../../benches/gpu_check/runner/mod.rs"]
mod runner;
mod runs;
