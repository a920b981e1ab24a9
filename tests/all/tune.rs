//! `corehill tune`.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::process::corehill;

/// Its step of 40 bombs only two cells. `idle` changes no code. The comment is in Latin-1, and lines end in CRLF.
const STONE: &[u8] = b";redcode-nano\r\n\
    ;tune step 1..79\r\n\
    ;tune idle 1..2\r\n\
    step equ 40 ; \xe9\r\n\
    idle EQU 1\r\n\
    add #step, 1\r\n\
    mov 2, 2\r\n\
    jmp -2\r\n";

/// What a run printed and wrote. A file that it did not write is empty.
#[derive(Debug, PartialEq)]
struct Run {
    /// Standard output and then standard error, without the name of the temporary folder.
    printed: String,
    tuned: Vec<u8>,
    report: String,
}

fn tune(source: &[u8], options: &str) -> Run {
    tune_in(&tempdir().unwrap(), source, options)
}

fn tune_in(folder: &TempDir, source: &[u8], options: &str) -> Run {
    let path = folder.path().to_str().unwrap();
    fs::write(format!("{path}/stone.red"), source).unwrap();
    let arguments = format!(
        "tune {path}/stone.red --against warriors/nano/clear-duster.red --out {path}/out {options}"
    );
    let (_, out, errors) = corehill(&arguments, "");
    Run {
        printed: (out + &errors).replace(path, ""),
        tuned: fs::read(format!("{path}/out/stone.red")).unwrap_or_default(),
        report: fs::read_to_string(format!("{path}/out/report.html")).unwrap_or_default(),
    }
}

/// The stone with one piece of its text replaced, and every other byte the same.
fn stone_with(old: &str, new: &str) -> Vec<u8> {
    let mut windows = STONE.windows(old.len());
    let start = windows.position(|window| window == old.as_bytes()).unwrap();
    [&STONE[..start], new.as_bytes(), &STONE[start + old.len()..]].concat()
}

/// The 17 of "step 40 → 17, +22.0 ± 1.3".
fn new_step(run: &Run) -> u32 {
    let Some(rest) = run.printed.strip_prefix("step 40 → ") else {
        panic!("the step did not change: {}", run.printed);
    };
    let (step, _) = rest.split_once(',').unwrap();
    step.parse().unwrap()
}

#[track_caller]
fn assert_contains(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "wanted {wanted:?} in {text}");
}

#[test]
fn values_that_give_the_same_code_are_one_position() {
    let run = tune(STONE, "--effort 1000");
    assert_contains(&run.printed, "79 positions");
    assert_contains(&run.printed, "no position was left");
}

#[test]
fn only_the_marked_numbers_change() {
    let run = tune(STONE, "--effort 5");
    let definition = format!("equ {}", new_step(&run));
    assert_eq!(run.tuned, stone_with("equ 40", &definition));
}

#[test]
fn the_gain_and_its_margin_head_the_output_and_the_report() {
    let run = tune(STONE, "--effort 5");
    let summary = run.printed.lines().next().unwrap();
    assert_contains(summary, ", +");
    assert_contains(summary, " ± ");
    assert_contains(&run.report, &format!("<strong>{summary}"));
}

#[test]
fn the_report_shows_the_surface_smaller_caps_and_refusals() {
    let run = tune(STONE, "--effort 1000");
    assert_contains(&run.report, "Score surface");
    assert_contains(&run.report, "smaller caps");
    assert_contains(&run.report, "kills itself");
}

#[test]
fn the_same_seed_and_steps_give_the_same_run() {
    let options = "--steps 9 --seed 4";
    assert_eq!(tune(STONE, options), tune(STONE, options));
}

#[test]
fn the_search_stops_at_the_cap_on_positions() {
    assert_contains(&tune(STONE, "--max-positions 10").printed, "10 positions");
}

#[test]
fn the_search_stops_at_the_cap_on_accepted_positions() {
    assert_contains(&tune(STONE, "--effort 2").printed, "cap on accepted");
}

#[test]
fn the_original_stands_if_nothing_reaches_the_floor() {
    let run = tune(STONE, "--floor 299 --steps 30");
    assert_contains(
        &run.printed,
        "No position passed acceptance, so the original stands",
    );
    assert_eq!(run.tuned, STONE);
}

#[test]
fn a_wrong_mark_is_reported_with_its_line() {
    let run = tune(b";tune a 1-5\na equ 1\njmp a", "");
    assert_contains(&run.printed, "line 1: write it as");
}

#[test]
fn the_source_is_never_replaced() {
    let folder = tempdir().unwrap();
    let path = folder.path().display();
    let file = format!("{path}/stone.red");
    fs::write(&file, STONE).unwrap();
    let (_, _, errors) = corehill(
        &format!("tune {file} --against warriors/nano --out {path}/."),
        "",
    );
    assert_contains(&errors, "would replace");
    assert_eq!(fs::read(file).unwrap(), STONE);
}

#[test]
fn only_what_the_assembler_reads_is_marked_or_changed() {
    let ignored = b";tune lost 1..2\r\nstep equ 7\r\n";
    let between_ignored_lines = |warrior: &[u8]| [ignored, warrior, b"end\r\n", ignored].concat();
    let run = tune(&between_ignored_lines(STONE), "--effort 5");
    let tuned_stone = stone_with("equ 40", &format!("equ {}", new_step(&run)));
    assert_eq!(run.tuned, between_ignored_lines(&tuned_stone));
}

#[test]
fn a_step_leaves_out_the_values_between() {
    let source =
        String::from_utf8_lossy(STONE).replace("1..79", "4..78 step 4 ; a multiple of four");
    let run = tune(source.as_bytes(), "--effort 1000");
    assert_contains(&run.printed, " 19 positions");
    let tuned = String::from_utf8(run.tuned).unwrap();
    let mut allowed = (4..=76)
        .step_by(4)
        .map(|step| source.replace("equ 40", &format!("equ {step}")));
    assert!(allowed.any(|source| source == tuned), "{tuned}");
}

#[test]
fn luck_is_not_reported_as_a_gain() {
    // The decoy is never run or read, so every value is as good as the next.
    let source = b";redcode-nano\n;tune decoy 1..79\ndecoy equ 5\nmov 0, 1\ndat 0, decoy\n";
    let runs: Vec<Run> = (1..=10)
        .map(|seed| tune(source, &format!("--effort 8 --seed {seed}")))
        .collect();
    let no_sure_gain = "The original stands. The best found is no sure gain: decoy 5 → ";
    assert!(runs.iter().any(|run| run.printed.starts_with(no_sure_gain)));
    let unchanged = runs.iter().filter(|run| run.tuned == source).count();
    assert!(unchanged >= 9, "only {unchanged} runs kept the original");
}

#[test]
fn a_report_lists_only_its_own_warriors_runs() {
    let folder = tempdir().unwrap();
    let runs_listed = |source: &[u8]| {
        let run = tune_in(&folder, source, "--steps 1");
        let stop_reason = "<td class=\"prose\">its time or its steps were up</td>";
        run.report.matches(stop_reason).count()
    };
    assert_eq!(runs_listed(STONE), 1);
    assert_eq!(runs_listed(&stone_with("mov 2, 2", "mov 2, @2")), 1);
    assert_eq!(runs_listed(&stone_with("equ 40", "equ 7")), 2);
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_search() {
    let endless = "tune warriors/tiny/paper-confetti.red --against warriors/tiny --effort 999999";
    let (_, _, errors) = corehill(&format!("{endless} --out Cargo.toml/out"), "");
    assert_contains(&errors, "cannot write to Cargo.toml/out");
}

#[test]
fn a_search_with_no_time_stops_within_its_first_step() {
    let run = tune(STONE, "--seconds 0");
    assert_contains(&run.printed, "before it had scored the original");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_run() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    use crate::process::COREHILL;

    let out = tempdir().unwrap();
    let mut child = Command::new(COREHILL)
        .args(["tune", "warriors/tiny/paper-confetti.red"])
        .args(["--against", "warriors/tiny/imp-pilgrim.red"])
        .args(["--effort", "999999", "--max-positions", "999999"])
        .args(["--threads", "1", "--out"])
        .arg(out.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The first line of progress shows that the search is under way.
    let mut progress = String::new();
    let mut errors = BufReader::new(child.stderr.as_mut().unwrap());
    errors.read_line(&mut progress).unwrap();
    assert!(progress.starts_with("step "), "{progress}");

    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    let printed = String::from_utf8_lossy(&output.stdout);
    assert_contains(&printed, "because it was told to stop");
    assert!(out.path().join("paper-confetti.red").exists());
    assert!(out.path().join("report.html").exists());
}
