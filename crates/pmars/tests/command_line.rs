//! The `pmars` program. The tests of `corehill mars` hold the same code against answers recorded from pMARS.

mod program;

use program::{PMARS, run};

const DUCK_AND_SUICIDE: &str = ";redcode\n;name Duck\njmp 0\n;redcode\n;name Suicide\ndat 0\n";

#[test]
fn it_fights_warriors_from_standard_input() {
    let output = run(PMARS, "-b -r 10 -f - -", DUCK_AND_SUICIDE);
    assert_eq!(output.status, 0, "{}", output.stderr);
    assert_eq!(
        output.stdout,
        "Duck by Anonymous scores 30\nSuicide by Anonymous scores 0\nResults: 10 0 0\n"
    );
}

#[test]
fn the_version_names_the_program() {
    let output = run(PMARS, "--version", "");
    assert_eq!(output.status, 0);
    assert_eq!(
        output.stdout,
        format!("pmars {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn the_help_names_the_program() {
    let output = run(PMARS, "--help", "");
    assert_eq!(output.status, 0);
    assert!(
        output.stdout.contains("Usage: pmars [OPTIONS]"),
        "{}",
        output.stdout
    );
}

#[test]
fn a_usage_error_names_the_program() {
    let output = run(PMARS, "--no-such-option", "");
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("Usage: pmars "), "{}", output.stderr);
}

#[test]
fn a_missing_file_has_status_3() {
    let output = run(PMARS, "missing.red", "");
    assert_eq!(output.status, 3);
    assert!(
        output.stderr.contains("Unable to open file 'missing.red'"),
        "{}",
        output.stderr
    );
}
