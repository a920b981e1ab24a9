//! `corehill mars` against answers recorded from pMARS 0.9.5.
//!
//! To record them again, run this test with `PMARS` set to the path of that program.

use std::collections::BTreeMap;
use std::process::Command;

use crate::process::COREHILL;
use crate::support::files;

const ANSWERS: &str = "tests/data/pmars-answers.json";
const TINY: &str = "-s 800 -p 800 -c 8000 -l 20";

fn cases() -> Vec<String> {
    let names = |folder| {
        files(folder)
            .into_iter()
            .map(|file| file.display().to_string())
            .collect::<Vec<_>>()
    };
    let mut cases = Vec::new();
    for file in names("tests/data/quirks")
        .into_iter()
        .chain(names("tests/data/quirks/rejected"))
    {
        cases.push(format!("-r 0 {file}"));
        cases.extend(
            file.contains("sim_")
                .then(|| format!("-bk -F 4000 {file} tests/data/duck.red")),
        );
    }
    let tiny = names("warriors/tiny");
    let options = [
        "-bkf -r 60",
        "-b -r 60 -F 123",
        "-bk -P -F 400 -r 90",
        "-k -f -r 20 -S 4 -d 100",
    ];
    for (index, options) in (0..tiny.len()).zip(options.iter().cycle()) {
        cases.push(format!(
            "{TINY} {options} {} {}",
            tiny[index],
            tiny[(index + 5) % tiny.len()]
        ));
    }
    for options in [
        "-A",
        "-bo -r 9 -f",
        "-b -r 9 -f -= S==1",
        "-bkf -r 30 -R 400 -W 200",
        "-@ tests/data/options.opt",
    ] {
        cases.extend(
            [2, 3].map(|count| format!("{TINY} {options} {}", tiny[4..][..count].join(" "))),
        );
    }
    cases.push(format!("-8 -A {}", names("warriors/88").join(" ")));
    cases.push(format!("-bkf -r 6 {}", names("warriors/94").join(" ")));
    cases.push(format!("{TINY} -bf -r 9 {}", tiny[..5].join(" ")));
    cases.push(format!("{TINY} -bkf -r 9 -d 60 {}", tiny.join(" ")));
    cases.extend(
        [
            "-8 -r 0",
            "-b -b -k",
            "-s 50",
            "-l 1001",
            "-f -F 500",
            "-P",
            "-F 5",
            "missing.red",
        ]
        .map(|options| format!("{options} tests/data/duck.red")),
    );
    cases
}

/// The exit status and the standard output.
fn answer(command: &mut Command, case: &str) -> (i32, String) {
    let output = command.args(case.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

#[test]
fn output_and_status_are_those_of_pmars() {
    if let Some(pmars) = std::env::var_os("PMARS") {
        let answers: BTreeMap<_, _> = cases()
            .into_iter()
            .map(|case| (case.clone(), answer(&mut Command::new(&pmars), &case)))
            .collect();
        std::fs::write(
            ANSWERS,
            serde_json::to_string_pretty(&answers).unwrap() + "\n",
        )
        .unwrap();
    }
    let answers: BTreeMap<String, (i32, String)> =
        serde_json::from_slice(&std::fs::read(ANSWERS).unwrap()).unwrap();
    assert!(
        answers
            .keys()
            .eq(cases().iter().collect::<std::collections::BTreeSet<_>>()),
        "record the answers again"
    );
    for (case, wanted) in answers {
        assert_eq!(
            answer(Command::new(COREHILL).arg("mars"), &case),
            wanted,
            "{case}"
        );
    }
}
