use crate::process::{COREHILL, corehill};

/// Its step of 40 bombs only two cells. `idle` changes no code. The comment is in Latin-1.
const STONE: &[u8] = b";redcode-nano\r\n;tune step 1..79\r\n;tune idle 1..2\r\nstep equ 40 ; \xe9\r\nidle EQU 1\r\nadd #step, 1\r\nmov 2, 2\r\njmp -2\r\n";

/// Gives what it printed, the tuned file and the report.
fn tune(source: &[u8], options: &str) -> (String, Vec<u8>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("stone.red"), source).unwrap();
    let name = folder.path().display();
    let (_, out, errors) = corehill(
        &format!(
            "tune {name}/stone.red --against warriors/nano/clear-duster.red --out {name}/out {options}"
        ),
        "",
    );
    let read = |file| std::fs::read(folder.path().join("out").join(file)).unwrap_or_default();
    (
        (out + &errors).replace(&name.to_string(), ""),
        read("stone.red"),
        String::from_utf8(read("report.html")).unwrap(),
    )
}

#[test]
fn only_the_marked_numbers_change_and_a_seed_repeats() {
    let (said, tuned, report) = tune(STONE, "--effort 1000");
    assert!(
        said.contains("79 positions") && said.contains("no position was left"),
        "{said}"
    );
    let step = said
        .strip_prefix("step 40 → ")
        .unwrap()
        .split(',')
        .next()
        .unwrap();
    let result = said.lines().next().unwrap();
    assert!(
        result.contains(", +")
            && result.contains(" ± ")
            && report.contains(&format!("<strong>{result}")),
        "{said}"
    );
    assert_eq!(
        String::from_utf8_lossy(&tuned),
        String::from_utf8_lossy(STONE).replace("equ 40", &format!("equ {step}"))
    );
    assert!(
        tuned.contains(&0xe9)
            && report.contains("Score surface")
            && report.contains("smaller caps")
            && report.contains("kills itself")
    );
    assert_eq!(
        tune(STONE, "--steps 9 --seed 4"),
        tune(STONE, "--steps 9 --seed 4")
    );
}

#[test]
fn the_caps_and_the_floor_hold() {
    assert!(tune(STONE, "--max-positions 10").0.contains("10 positions"));
    assert!(tune(STONE, "--effort 2").0.contains("cap on accepted"));
    let (said, tuned, _) = tune(STONE, "--floor 299 --steps 30");
    assert!(
        said.contains("No position passed acceptance, so the original stands") && tuned == STONE
    );
}

#[test]
fn a_wrong_mark_is_named() {
    for (source, message) in [
        ("jmp 0", "mark 1 to 32"),
        (";tune a 1-5\na equ 1\njmp a", "line 1: write it as"),
        (
            ";tune a 1..5 by 2\na equ 1\njmp a",
            "`by 2` is not understood",
        ),
        (
            ";tune a 1..5\na equ 1\nb equ 1 ; tune b 1..5\njmp a, b",
            "line 3: give a mark a line of its own",
        ),
        (
            ";tune a 1..5 step 0\na equ 1\njmp a",
            "a whole number from 1",
        ),
        (";tune a 1..5\na equ 1+1\njmp a", "no line `a equ NUMBER`"),
    ] {
        assert!(tune(source.as_bytes(), "").0.contains(message), "{source}");
    }
}

#[test]
fn the_source_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (file, name) = (folder.path().join("stone.red"), folder.path().display());
    std::fs::write(&file, STONE).unwrap();
    let (_, _, errors) = corehill(
        &format!("tune {name}/stone.red --against warriors/nano --out {name}/."),
        "",
    );
    assert!(errors.contains("would replace") && std::fs::read(file).unwrap() == STONE);
}

#[test]
fn only_what_the_assembler_reads_is_marked_or_changed() {
    let ignored = b";tune lost 1..2\r\nstep equ 7\r\n";
    let source = [ignored, STONE, b"end\r\n", ignored].concat();
    let (said, tuned, _) = tune(&source, "--effort 5");
    assert!(said.starts_with("step 40 → "), "{said}");
    assert!(tuned.starts_with(ignored));
    assert!(tuned.ends_with(ignored));
    assert_ne!(tuned, source);
}

#[test]
fn a_step_leaves_out_the_values_between() {
    let source =
        String::from_utf8_lossy(STONE).replace("1..79", "4..78 step 4 ; a multiple of four");
    let (said, tuned, _) = tune(source.as_bytes(), "--effort 1000");
    assert!(said.contains(" 19 positions"), "{said}");
    assert!(
        (4..=76)
            .step_by(4)
            .any(|step| tuned == source.replace("equ 40", &format!("equ {step}")).as_bytes())
    );
}

#[test]
fn luck_is_not_reported_as_a_gain() {
    // The decoy is never run or read, so every value is as good as the next.
    let source = b";redcode-nano\n;tune decoy 1..79\ndecoy equ 5\nmov 0, 1\ndat 0, decoy\n";
    let runs: Vec<_> = (1..=10)
        .map(|seed| tune(source, &format!("--effort 8 --seed {seed}")))
        .collect();
    assert!(runs.iter().any(|(said, ..)| {
        said.starts_with("The original stands. The best found is no sure gain: decoy 5 → ")
    }));
    assert!(runs.iter().filter(|(_, tuned, _)| tuned == source).count() >= 9);
}

#[test]
fn a_report_lists_only_its_own_warriors_runs() {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().display();
    let runs_listed = |source: &str| {
        std::fs::write(folder.path().join("w.red"), source).unwrap();
        crate::process::output(&format!(
            "tune {name}/w.red --against warriors/nano/imp-mite.red --steps 1 --out {name}/out"
        ));
        let report = std::fs::read_to_string(folder.path().join("out/report.html")).unwrap();
        report
            .matches("<td class=\"prose\">its time or its steps were up</td>")
            .count()
    };
    let stone = String::from_utf8_lossy(STONE);
    assert_eq!(runs_listed(&stone), 1);
    assert_eq!(runs_listed(&stone.replace("mov 2, 2", "mov 2, @2")), 1);
    assert_eq!(runs_listed(&stone.replace("equ 40", "equ 7")), 2);
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_search() {
    let never_ending = "--against warriors/nano --steps 999999999 --out Cargo.toml/out";
    for command in [
        "evolve",
        "tune warriors/tiny/paper-confetti.red --against warriors/tiny --effort 999999",
    ] {
        assert!(
            corehill(&format!("{command} {never_ending}"), "")
                .2
                .contains("cannot write to Cargo.toml/out")
        );
    }
}

#[test]
fn a_search_with_no_time_stops_within_its_first_step() {
    assert!(
        tune(STONE, "--seconds 0")
            .0
            .contains("before it had scored the original")
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_run() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(COREHILL);
    command.args(
        "tune warriors/tiny/paper-confetti.red --against warriors/tiny/imp-pilgrim.red".split(' '),
    );
    command
        .args("--effort 999999 --max-positions 999999 --threads 1 --out".split(' '))
        .arg(folder.path());
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = String::new();
    BufReader::new(child.stderr.as_mut().unwrap())
        .read_line(&mut progress)
        .unwrap();
    assert!(progress.starts_with("step "), "{progress}");
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stdout).contains("because it was told to stop")
    );
    assert!(
        folder.path().join("paper-confetti.red").exists()
            && folder.path().join("report.html").exists()
    );
}

#[test]
fn an_original_under_the_floor_gives_way_even_with_no_gain() {
    let findings = serde_json::json!({
        "names": ["hop"], "positions": 2, "rounds": 1, "stop": "Exhausted",
        "finishes": [
            {"values": [4], "score": 200, "acceptance": "UnderFloor", "positions": 1},
            {"values": [9], "score": 190, "acceptance": "Accepted", "positions": 2},
        ],
        "comparison": {"values": [9], "gain": -10, "margin": 2},
    });
    let findings: corehill_lab::tune::Findings = serde_json::from_value(findings).unwrap();
    assert_eq!(findings.chosen_values(), [9]);
    assert_eq!(
        findings.result(),
        "hop 4 → 9, -10.0 ± 2.0: no sure gain, but the original is under the floor"
    );
}
