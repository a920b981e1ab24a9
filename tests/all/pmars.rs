//! `corehill mars`, above all against answers recorded from pMARS 0.9.5.
//!
//! To record the answers again, run these tests with `PMARS` set to the path of that program.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::process::{COREHILL, output};
use crate::support::files;

const ANSWERS: &str = "tests/data/pmars-answers.json";
const DUCK: &str = "tests/data/duck.red";
const TINY: &str = "-s 800 -p 800 -c 8000 -l 20";

/// The exit status and the standard output. The file of answers holds each as an array.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Answer(i32, String);

fn answer(mut command: Command, case: &str) -> Answer {
    let output = command.args(case.split(' ')).output().unwrap();
    let status = output.status.code().unwrap();
    Answer(status, String::from_utf8(output.stdout).unwrap())
}

fn warriors_in(folder: &str) -> Vec<String> {
    files(folder)
        .iter()
        .map(|file| file.display().to_string())
        .collect()
}

/// Each case is a command line.
fn cases() -> BTreeSet<String> {
    let groups = [
        quirk_cases(),
        duel_cases(),
        option_cases(),
        folder_cases(),
        lone_warrior_cases(),
    ];
    groups.into_iter().flatten().collect()
}

/// Every quirk is assembled, and those of the simulator are fought too.
fn quirk_cases() -> Vec<String> {
    let mut cases = Vec::new();
    for folder in ["tests/data/quirks", "tests/data/quirks/rejected"] {
        for file in warriors_in(folder) {
            cases.push(format!("-r 0 {file}"));
            if file.contains("sim_") {
                cases.push(format!("-bk -F 4000 {file} {DUCK}"));
            }
        }
    }
    cases
}

/// Every tiny warrior fights another, with the ways of placing them taken in turn.
fn duel_cases() -> Vec<String> {
    let placements = [
        "-bkf -r 60",
        "-b -r 60 -F 123",
        "-bk -P -F 400 -r 90",
        "-k -f -r 20 -S 4 -d 100",
    ];
    let warriors = warriors_in("warriors/tiny");
    let mut cases = Vec::new();
    for (index, warrior) in warriors.iter().enumerate() {
        let options = placements[index % placements.len()];
        let opponent = &warriors[(index + 5) % warriors.len()];
        cases.push(format!("{TINY} {options} {warrior} {opponent}"));
    }
    cases
}

/// The rarer options, each in a duel and in a melee.
fn option_cases() -> Vec<String> {
    let warriors = warriors_in("warriors/tiny");
    let duel = warriors[4..6].join(" ");
    let melee = warriors[4..7].join(" ");
    let mut cases = Vec::new();
    for options in [
        "-A",
        "-bo -r 9 -f",
        "-b -r 9 -f -= S==1",
        "-bkf -r 30 -R 400 -W 200",
        "-@ tests/data/options.opt",
    ] {
        cases.push(format!("{TINY} {options} {duel}"));
        cases.push(format!("{TINY} {options} {melee}"));
    }
    cases
}

/// Many warriors at once.
fn folder_cases() -> Vec<String> {
    let tiny = warriors_in("warriors/tiny");
    vec![
        format!("-8 -A {}", warriors_in("warriors/88").join(" ")),
        format!("-bkf -r 6 {}", warriors_in("warriors/94").join(" ")),
        format!("{TINY} -bf -r 9 {}", tiny[..5].join(" ")),
        format!("{TINY} -bkf -r 9 -d 60 {}", tiny.join(" ")),
    ]
}

/// Most of these are refused.
fn lone_warrior_cases() -> Vec<String> {
    let options = [
        "-8 -r 0",
        "-b -b -k",
        "-s 50",
        "-l 1001",
        "-f -F 500",
        "-P",
        "-F 5",
        "missing.red",
    ];
    options
        .iter()
        .map(|options| format!("{options} {DUCK}"))
        .collect()
}

fn record_answers(pmars: &OsStr) {
    let mut answers = BTreeMap::new();
    for case in cases() {
        let answer = answer(Command::new(pmars), &case);
        answers.insert(case, answer);
    }
    let json = serde_json::to_string_pretty(&answers).unwrap();
    std::fs::write(ANSWERS, json + "\n").unwrap();
}

#[test]
fn output_and_status_are_those_of_pmars() {
    if let Some(pmars) = std::env::var_os("PMARS") {
        record_answers(&pmars);
    }
    let json = std::fs::read(ANSWERS).unwrap();
    let answers: BTreeMap<String, Answer> = serde_json::from_slice(&json).unwrap();
    assert!(answers.keys().eq(&cases()), "record the answers again");
    for (case, wanted) in answers {
        let mut command = Command::new(COREHILL);
        command.arg("mars");
        assert_eq!(answer(command, &case), wanted, "{case}");
    }
}

#[test]
fn a_json_trace_has_nothing_but_objects() {
    let warriors = "warriors/tiny/stone-rockslide.red warriors/tiny/paper-blotter.red";
    let trace = output(&format!("mars --trace=json {TINY} -c 2 -F 400 {warriors}"));
    let lines: Vec<Value> = trace
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(lines.len(), 4);
    let wanted = json!({
        "round": 1, "cycle": 2, "warrior": 0, "address": 1,
        "opcode": "MOV", "modifier": "I", "a_mode": "$", "a": 3, "b_mode": "$", "b": 3,
    });
    assert_eq!(lines[2], wanted);
}

#[test]
fn the_help_names_the_subcommand() {
    let help = output("mars --help");
    assert!(help.contains("Usage: corehill mars [OPTIONS]"), "{help}");
}

#[test]
fn the_version_names_the_subcommand() {
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(
        output("mars --version"),
        format!("corehill mars {version}\n")
    );
}
