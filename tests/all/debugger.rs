//! The debugger and `--trace`.
//!
//! To record the traces again, run this with `PMARS_CDB` set to the path of a pMARS built without `-DSERVER`.

use std::process::Command;

use serde_json::{Value, json};

use crate::process::{corehill, output, run};

const TINY: &str = "-b -s 800 -p 800 -c 8000 -l 20";
const STEPS: usize = 300;
const STONE_AND_PAPER: &str =
    "-F 400 warriors/tiny/stone-rockslide.red warriors/tiny/paper-blotter.red";

/// The address and the instruction of each line.
fn instructions(text: &str, columns_before: usize) -> Vec<String> {
    let words = |line: &str| {
        line.replace("(cdb)", "")
            .split_whitespace()
            .skip(columns_before)
            .collect::<Vec<_>>()
            .join(" ")
    };
    // cdb leaves an empty cell blank.
    text.lines()
        .take(STEPS)
        .map(|line| words(line).replace(" DAT.F $ 0, $ 0", ""))
        .collect()
}

#[test]
fn traces_are_those_of_pmars_step_for_step() {
    for (name, fight) in [
        ("stone-paper", STONE_AND_PAPER),
        (
            "scanner-vampire",
            "-F 333 warriors/tiny/scanner-lookout.red warriors/tiny/vampire-nightshade.red",
        ),
        (
            "melee",
            "-F 77 warriors/tiny/switcher-weathervane.red warriors/tiny/stone-gravel.red warriors/tiny/paper-confetti.red",
        ),
    ] {
        let (file, steps) = (
            format!("tests/data/traces/{name}.txt"),
            "step\n".repeat(STEPS) + "quit\n",
        );
        if let Some(pmars) = std::env::var_os("PMARS_CDB") {
            let (_, out, errors) = run(Command::new(pmars), &format!("-e {TINY} {fight}"), &steps);
            std::fs::write(&file, instructions(&(out + &errors), 0).join("\n") + "\n").unwrap();
        }
        let recorded = instructions(&std::fs::read_to_string(file).unwrap(), 0);
        assert_eq!(recorded.len(), STEPS);
        assert_eq!(
            instructions(&output(&format!("mars --trace {TINY} {fight}")), 3),
            recorded
        );
        let (status, stepped, _) = corehill(&format!("mars -e {TINY} {fight}"), &steps);
        assert_eq!((status, instructions(&stepped, 0)), (4, recorded));
    }
}

#[test]
fn a_json_trace_has_nothing_but_objects() {
    let trace = output(&format!(
        "mars --trace=json {TINY} -b -c 2 {STONE_AND_PAPER}"
    ));
    let lines: Vec<Value> = trace
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(lines.len(), 4);
    let wanted = json!({"round": 1, "cycle": 2, "warrior": 0, "address": 1, "opcode": "MOV", "modifier": "I", "a_mode": "$", "a": 3, "b_mode": "$", "b": 3});
    assert_eq!(lines[2], wanted);
}

#[test]
fn commands_show_and_change_the_fight() {
    for (commands, wanted) in [
        ("skip 2", "00401   SPL.B"),
        ("t 3~go", "00003   DJN.F  $    -2, <   -60    T"),
        ("t 1,3~u 1,2~g", "00003   DJN.F"),
        (
            "l PC2+3,+404",
            "00403   SPL.B  @     0, $   216     \n00404   MOV.I",
        ),
        (
            "s\n\n\npq 2~l,",
            "0   ->00401   SPL.B  $     1, $     0     \n1   ->00401",
        ),
        ("ps~l 0,1", "[   0]=799  \n[   1]=0"),
        ("sk 5~r", "Warrior 2: Blotter\n  Processes active 4"),
        ("thread~th", "00002   ADD.AB"),
        ("edit 400\ndat 1, 2\ncontinue", "Results: 1 0 0"),
        (
            "fill 0,9\ndat 1\ngo",
            "End of round 1\nRockslide by Anonymous scores 0",
        ),
        ("calc $+1", "800"),
        ("l 1/0\nfly", "Division by zero"),
    ] {
        let (status, out, errors) =
            corehill(&format!("mars -e {TINY} {STONE_AND_PAPER}"), commands);
        assert!(
            status == 0 && (out.contains(wanted) || errors.contains(wanted)),
            "{commands}: {out}{errors}"
        );
    }
}

#[test]
fn go_stops_at_a_break_comment() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("break.red");
    std::fs::write(&file, "nop 0\nnop 0\n;break\njmp 0").unwrap();
    assert!(
        corehill(&format!("mars -eb {}", file.display()), "go\nquit")
            .1
            .contains("00002   JMP.B  $     0, $     0    T")
    );
}
