//! `pmars`: the drop-in as a program of its own.

fn main() -> std::process::ExitCode {
    corehill_pmars::run(std::env::args_os().skip(1))
}
