//! `pmars`: the drop-in as a program of its own.

fn main() -> std::process::ExitCode {
    corehill_pmars::run(corehill_pmars::arguments().skip(1))
}
