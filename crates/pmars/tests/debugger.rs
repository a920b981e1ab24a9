//! The debugger and `--trace`.
//!
//! To record the traces again, run this with `PMARS_CDB` set to the full path of a pMARS built without `-DSERVER`.

mod program;

use std::path::Path;

use program::{Output, PMARS, run};

const TINY: &str = "-b -s 800 -p 800 -c 8000 -l 20";
const STONE_AND_PAPER: &str =
    "-F 400 warriors/tiny/stone-rockslide.red warriors/tiny/paper-blotter.red";
/// The length of a recorded trace.
const STEPS: usize = 300;
/// A line of `--trace` has the round, the cycle and the warrior before the address.
const TRACE_COLUMNS: usize = 3;

/// The address and the instruction on each of the first lines, with single spaces.
fn instructions(text: &str, columns_before: usize) -> Vec<String> {
    let mut instructions = Vec::new();
    for line in text.replace("(cdb)", "").lines().take(STEPS) {
        let words: Vec<&str> = line.split_whitespace().skip(columns_before).collect();
        // cdb leaves an empty cell blank.
        instructions.push(words.join(" ").replace(" DAT.F $ 0, $ 0", ""));
    }
    instructions
}

fn step_through(program: &str, fight: &str) -> Output {
    let commands = "step\n".repeat(STEPS) + "quit\n";
    run(program, &format!("-e {TINY} {fight}"), &commands)
}

/// The instructions that pMARS executes in a fight.
fn recorded_trace(name: &str, fight: &str) -> Vec<String> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/traces/{name}.txt"));
    if let Ok(original) = std::env::var("PMARS_CDB") {
        let output = step_through(&original, fight);
        let trace = instructions(&(output.stdout + &output.stderr), 0);
        std::fs::write(&file, trace.join("\n") + "\n").unwrap();
    }
    instructions(&std::fs::read_to_string(file).unwrap(), 0)
}

#[track_caller]
fn assert_steps_are_those_of_pmars(name: &str, fight: &str) {
    let recorded = recorded_trace(name, fight);
    assert_eq!(recorded.len(), STEPS);

    let traced = run(PMARS, &format!("--trace {TINY} {fight}"), "");
    assert_eq!(traced.status, 0, "{}", traced.stderr);
    assert_eq!(instructions(&traced.stdout, TRACE_COLUMNS), recorded);

    let stepped = step_through(PMARS, fight);
    assert_eq!(stepped.status, 4);
    assert_eq!(instructions(&stepped.stdout, 0), recorded);
}

#[test]
fn a_stone_and_a_paper_step_as_in_pmars() {
    assert_steps_are_those_of_pmars("stone-paper", STONE_AND_PAPER);
}

#[test]
fn a_scanner_and_a_vampire_step_as_in_pmars() {
    let fight = "-F 333 warriors/tiny/scanner-lookout.red warriors/tiny/vampire-nightshade.red";
    assert_steps_are_those_of_pmars("scanner-vampire", fight);
}

#[test]
fn a_melee_steps_as_in_pmars() {
    let fight = "-F 77 warriors/tiny/switcher-weathervane.red warriors/tiny/stone-gravel.red \
                 warriors/tiny/paper-confetti.red";
    assert_steps_are_those_of_pmars("melee", fight);
}

/// Gives these commands to the debugger, in a fight of a stone and a paper.
#[track_caller]
fn debug(commands: &str) -> Output {
    let output = run(PMARS, &format!("-e {TINY} {STONE_AND_PAPER}"), commands);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output
}

#[track_caller]
fn assert_prints(commands: &str, wanted: &str) {
    let stdout = debug(commands).stdout;
    assert!(stdout.contains(wanted), "{stdout}");
}

#[test]
fn skip_executes_so_many_instructions_and_one_more() {
    assert_prints("skip 2", "00401   SPL.B");
}

#[test]
fn thread_follows_one_process() {
    assert_prints("thread~th", "00002   ADD.AB");
}

#[test]
fn go_stops_at_a_breakpoint() {
    assert_prints("t 3~go", "00003   DJN.F  $    -2, <   -60    T");
}

#[test]
fn untrace_clears_breakpoints() {
    assert_prints("t 1,3~u 1,2~g", "00003   DJN.F");
}

#[test]
fn go_stops_at_a_break_comment() {
    let output = run(PMARS, "-eb crates/pmars/tests/break.red", "go\nquit");
    let wanted = "00002   JMP.B  $     0, $     0    T";
    assert!(output.stdout.contains(wanted), "{}", output.stdout);
}

#[test]
fn a_range_takes_expressions() {
    assert_prints(
        "l PC2+3,+404",
        "00403   SPL.B  @     0, $   216     \n00404   MOV.I",
    );
}

#[test]
fn pqueue_makes_list_show_the_processes() {
    // Each empty line repeats the step.
    assert_prints(
        "s\n\n\npq 2~l,",
        "0   ->00401   SPL.B  $     1, $     0     \n1   ->00401",
    );
}

#[test]
fn pspace_makes_list_show_p_space() {
    assert_prints("ps~l 0,1", "[   0]=799  \n[   1]=0");
}

#[test]
fn registers_counts_the_processes() {
    assert_prints("sk 5~r", "Warrior 2: Blotter\n  Processes active 4");
}

#[test]
fn edit_changes_a_cell() {
    assert_prints("edit 400\ndat 1, 2\ncontinue", "Results: 1 0 0");
}

#[test]
fn fill_changes_a_range() {
    assert_prints(
        "fill 0,9\ndat 1\ngo",
        "End of round 1\nRockslide by Anonymous scores 0",
    );
}

#[test]
fn calc_knows_the_last_address() {
    assert_prints("calc $+1", "800");
}

#[test]
fn a_failed_command_is_reported_and_the_debugger_goes_on() {
    let stderr = debug("l 1/0\nfly").stderr;
    assert!(stderr.contains("Division by zero"), "{stderr}");
    assert!(stderr.contains("`fly` is no command"), "{stderr}");
}
