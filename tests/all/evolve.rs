use std::path::Path;

use corehill_core::hill::{Pairing, Preset, Schedule, Terms};
use corehill_core::redcode::{Formula, Number, Source};
use corehill_lab::evolve::RoundFitness;

use crate::fuzz::{SIGNS, fuzz, mutate};
use crate::process::{corehill, output};
use crate::support::{code, files, random_code};

fn nano(rounds: u32) -> Terms {
    Terms {
        schedule: Schedule::Seeded,
        rounds,
        ..Preset::named("nano").unwrap().rules.terms
    }
}

#[test]
fn formulas_have_decimals_choices_and_indexes() {
    let value = |text: &str| {
        Formula::parse(text, &["x", "y[]"])?
            .evaluate(|variable, index| Number::Whole(if variable == 0 { 7 } else { 10 * index }))
    };
    for (text, wanted) in [
        ("x/2", 3.0),
        ("x*1.0/2", 3.5),
        ("-0.025*x", -0.175),
        ("if(x>9, 1/0, y[x-5]) + 1", 21.0),
        ("2*if(1, if(0, 1, 2), 3)", 4.0),
    ] {
        assert!((value(text).unwrap() - wanted).abs() < 1e-12, "{text}");
    }
    for (text, message) in [
        ("z", "`z` is not one of x, y[]"),
        ("y", "`y` is not"),
        ("if(1, 2)", "is written"),
        ("1/(x-7.0)", "Division by zero"),
    ] {
        assert!(
            value(text).unwrap_err().to_string().contains(message),
            "{text}"
        );
    }
}

#[test]
fn each_variable_has_its_meaning() {
    let terms = nano(2);
    let (runner, duck) = ("nop 0\nnop 0\ndat 0", "jmp 0");
    for (own, other, formula, wanted) in [
        (runner, duck, "size + 10*id + 100*victory", 13.0),
        (runner, duck, "cycles", 3.0),
        (duck, runner, "cycles + 10*victory", 22.5),
        (
            duck,
            duck,
            "cycles + victory + coreSize + maxProcesses + maxCycles + maxLength",
            1766.0,
        ),
        (runner, duck, "myOW[0]==id && myLW[0]==0", 1.0),
        (
            runner,
            duck,
            "3*maxEI + otherOW[0] + myOW[3] + myOW[-1]",
            3.0,
        ),
        (
            duck,
            "mov 2, <2\njmp -1\ndat 0, -2",
            "10*myOW[0] + myLW[0] + myLW[1]",
            12.0,
        ),
        (
            runner,
            duck,
            "(cycles<=1)*(-500) + ((cycles*1.0/size)>1.0)*1000",
            0.0,
        ),
    ] {
        let pairing = Pairing {
            challenger: &code(own, terms.settings),
            opponent: &code(other, terms.settings),
            seed: 40,
        };
        assert_eq!(
            RoundFitness::parse(formula)
                .unwrap()
                .of_pairing(&terms, pairing)
                .unwrap()
                .mean(),
            wanted,
            "{formula}"
        );
    }
}

#[test]
fn the_tuned_path_and_the_tracked_one_agree() {
    let (mut rng, terms) = (fastrand::Rng::with_seed(1), nano(10));
    for _ in 0..200 {
        let (own, other) = (
            random_code(&mut rng, terms.settings),
            random_code(&mut rng, terms.settings),
        );
        let mean = |formula| {
            RoundFitness::parse(formula)
                .unwrap()
                .of_pairing(
                    &terms,
                    Pairing {
                        challenger: &own,
                        opponent: &other,
                        seed: 9,
                    },
                )
                .unwrap()
                .mean()
        };
        assert_eq!(
            mean("3*cycles + victory"),
            mean("3*cycles + victory + 0*myOW[0]")
        );
    }
}

#[test]
fn fuzzed_fitness_formulas() {
    let samples = [
        "(cycles<=1)*(-500) + ((cycles*1.0/size)>1.0)*1000",
        "if(myOW[0]==id && myLW[size]==0, maxEI, victory/2.5)",
    ]
    .map(Vec::from);
    let (terms, words) = (nano(2), format!("{SIGNS}|if(|,|[|]|.|0.0|otherLW[|cycles"));
    let (own, other) = (
        code("nop 0\ndat 0", terms.settings),
        code("jmp 0", terms.settings),
    );
    fuzz(5000, |rng| {
        let fitness = RoundFitness::parse(&String::from_utf8_lossy(&mutate(rng, &samples, &words)));
        if let Some(sample) = fitness.ok().and_then(|fitness| {
            fitness
                .of_pairing(
                    &terms,
                    Pairing {
                        challenger: &own,
                        opponent: &other,
                        seed: 9,
                    },
                )
                .ok()
        }) {
            assert!(!sample.mean().is_nan());
        }
    });
}

fn checkpoint(folder: &Path) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(folder.join("checkpoint.json")).unwrap()).unwrap()
}

#[test]
fn a_run_improves_repeats_and_resumes_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, parts) = (folder.path().join("whole"), folder.path().join("parts"));
    let evolve = |out: &Path, options: &str| {
        corehill(
            &format!(
                "evolve --against warriors/nano --rounds 16 --out {} {options}",
                out.display()
            ),
            "",
        )
    };
    evolve(&whole, "--steps 12");
    evolve(&parts, "--steps 5 --threads 1");
    evolve(&parts, "--steps 12");
    assert_eq!(checkpoint(&whole), checkpoint(&parts));
    let records = checkpoint(&whole)["population"]["records"]
        .as_array()
        .unwrap()
        .clone();
    assert!(records[0][1].as_f64() < records.last().unwrap()[1].as_f64());
    assert!(
        std::fs::read_to_string(whole.join("progress.svg"))
            .unwrap()
            .contains("Best fitness")
    );
    assert!(
        evolve(&whole, "--steps 13 --seed 2")
            .2
            .contains("a run with other `seed`")
    );
}

#[test]
fn what_is_bred_is_legal_on_its_hill() {
    for (preset, options) in [
        ("88", "--from warriors/88"),
        ("nano", "--fitness discriminant"),
        ("nano", "--fitness maxEI"),
    ] {
        let out = tempfile::tempdir().unwrap();
        output(&format!(
            "evolve --preset {preset} --against warriors/{preset} --rounds 2 --steps 2 --out {} {options}",
            out.path().display()
        ));
        for file in files(out.path().join("population").to_str().unwrap()) {
            Preset::named(preset)
                .unwrap()
                .rules
                .assemble(&Source::from_bytes(&std::fs::read(file).unwrap()))
                .unwrap();
        }
    }
}

#[test]
fn the_generated_config_runs_and_says_the_defaults() {
    let folder = tempfile::tempdir().unwrap();
    let [config, plain] =
        ["evolve.toml", "plain"].map(|name| folder.path().join(name).display().to_string());
    output(&format!("evolve --generate-config {config}"));
    assert_eq!(
        corehill(&format!("evolve --generate-config {config}"), "").0,
        1
    );
    output(&format!(
        "evolve --run-config {config} --against warriors/nano --steps 1"
    ));
    output(&format!(
        "evolve --out {plain} --against warriors/nano --steps 1"
    ));
    assert_eq!(
        checkpoint(&folder.path().join("evolved")),
        checkpoint(plain.as_ref())
    );
}
