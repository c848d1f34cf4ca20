//! The `throng` command.

fn main() -> std::process::ExitCode {
    throng::cli::main()
}
