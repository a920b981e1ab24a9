//! `corehill evolve`, and the fuzzer of its fitness formulas.

use std::fs;
use std::path::Path;

use corehill_core::hill::{LocalRunner, Preset, Schedule};
use corehill_core::redcode::Source;
use corehill_lab::evolve::{Candidate, Evaluator};
use serde_json::Value;
use tempfile::tempdir;

use crate::mutation::{SIGNS, for_each_seed, mutate};
use crate::process::{corehill, output};
use crate::support::{code, files};

/// The arguments of a quick run on the nano hill.
fn quick_run(out: &Path, options: &str) -> String {
    let out = out.display();
    format!("evolve --against warriors/nano --rounds 16 --out {out} {options}")
}

fn checkpoint(folder: &Path) -> Value {
    let bytes = fs::read(folder.join("checkpoint.json")).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
fn a_run_improves_and_plots_its_progress() {
    let out = tempdir().unwrap();
    output(&quick_run(out.path(), "--steps 12"));

    let records = checkpoint(out.path())["population"]["records"].take();
    let records: Vec<(u64, f64)> = serde_json::from_value(records).unwrap();
    let (_, first_fitness) = records.first().unwrap();
    let (_, last_fitness) = records.last().unwrap();
    assert!(first_fitness < last_fitness, "{records:?}");
    let plot = fs::read_to_string(out.path().join("progress.svg")).unwrap();
    assert!(plot.contains("Best fitness"), "{plot}");
}

#[test]
fn a_run_resumes_exactly_on_any_number_of_threads() {
    let in_one_go = tempdir().unwrap();
    output(&quick_run(in_one_go.path(), "--steps 12"));
    let resumed = tempdir().unwrap();
    output(&quick_run(resumed.path(), "--steps 5 --threads 1"));
    output(&quick_run(resumed.path(), "--steps 12"));
    assert_eq!(checkpoint(in_one_go.path()), checkpoint(resumed.path()));
}

#[test]
fn a_run_is_not_resumed_with_another_seed() {
    let out = tempdir().unwrap();
    output(&quick_run(out.path(), "--steps 1"));
    let (status, _, errors) = corehill(&quick_run(out.path(), "--steps 2 --seed 2"), "");
    assert_eq!(status, 1);
    assert!(errors.contains("a run with other `seed`"), "{errors}");
}

#[test]
fn what_is_bred_is_legal_on_its_hill() {
    for (preset, options) in [
        ("88", "--from warriors/88"),
        ("nano", "--fitness discriminant"),
        ("nano", "--fitness maxEI"),
    ] {
        let folder = tempdir().unwrap();
        let out = folder.path().display();
        output(&format!(
            "evolve --preset {preset} --against warriors/{preset} --rounds 2 --steps 2 --out {out} {options}"
        ));
        let rules = &Preset::named(preset).unwrap().rules;
        for file in files(&format!("{out}/population")) {
            let source = Source::from_bytes(&fs::read(&file).unwrap());
            assert!(rules.assemble(&source).is_ok(), "{}", source.text());
        }
    }
}

#[test]
fn the_generated_config_holds_the_defaults() {
    let folder = tempdir().unwrap();
    let path = folder.path().display();
    let one_step = "evolve --against warriors/nano --steps 1";
    output(&format!("evolve --generate-config {path}/evolve.toml"));
    output(&format!("{one_step} --run-config {path}/evolve.toml"));
    output(&format!("{one_step} --out {path}/defaults"));
    assert_eq!(
        checkpoint(&folder.path().join("evolved")),
        checkpoint(&folder.path().join("defaults"))
    );
}

#[test]
fn a_generated_config_replaces_no_file() {
    let folder = tempdir().unwrap();
    let generate = format!(
        "evolve --generate-config {}/evolve.toml",
        folder.path().display()
    );
    output(&generate);
    let (status, _, errors) = corehill(&generate, "");
    assert_eq!(status, 1);
    assert!(errors.contains("cannot make"), "{errors}");
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_search() {
    let endless = quick_run(Path::new("Cargo.toml/out"), "--steps 999999999");
    let (_, _, errors) = corehill(&endless, "");
    assert!(
        errors.contains("cannot write to Cargo.toml/out"),
        "{errors}"
    );
}

#[test]
fn fuzzed_fitness_formulas_fail_or_give_a_number() {
    let samples = [
        Vec::from("(cycles<=1)*(-500) + ((cycles*1.0/size)>1.0)*1000"),
        Vec::from("if(myOW[0]==id && myLW[size]==0, maxEI, victory/2.5)"),
    ];
    let words = format!("{SIGNS}|if(|,|[|]|.|0.0|otherLW[|cycles");
    let mut rules = Preset::named("nano").unwrap().rules.clone();
    rules.terms.schedule = Schedule::Seeded;
    rules.terms.rounds = 2;
    let opponents = [code("jmp 0", *rules.settings())];
    let candidate = Candidate {
        code: &code("nop 0\ndat 0", *rules.settings()),
        fitness_needed: f64::NEG_INFINITY,
    };
    for_each_seed(|rng| {
        let bytes = mutate(rng, &samples, &words);
        let formula = String::from_utf8_lossy(&bytes);
        if let Ok(evaluator) = Evaluator::new(&formula, &rules, &opponents, 9, &LocalRunner)
            && let Ok(fitnesses) = evaluator.evaluate(&[candidate], &|| true)
        {
            // Only NaN could fail to reach the fitness that is needed.
            assert!(fitnesses[0].is_some(), "{formula}");
        }
    });
}
