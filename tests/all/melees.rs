//! `bench`, `evolve` and `tune` on a hill of melees.

use corehill_core::hill::seed_from;
use serde_json::Value;

use crate::process::{corehill, output};
use crate::support::files;

const DUCKS: &str = "--preset 94m --against tests/data/duck.red --against tests/data/duck.red";

fn bench(arguments: &str) -> Value {
    serde_json::from_str(&output(&format!("bench {arguments} --format json"))).unwrap()
}

#[test]
fn bench_gives_the_points_of_one_fight_of_all() {
    let warriors: Vec<String> = files("warriors/94")[..4]
        .iter()
        .map(|file| file.display().to_string())
        .collect();
    let measured = bench(&format!(
        "{} --preset 94m --rounds 20 --against {}",
        warriors[3],
        warriors[..3].join(" ")
    ));
    let seed = seed_from(fastrand::Rng::with_seed(1).u64(..));
    let fight = output(&format!("mars -bk -r 20 -F {seed} {}", warriors.join(" ")));
    let points: f64 = fight
        .lines()
        .last()
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(measured["score"], 5.0 * points);
    assert_eq!(measured["melees"].as_array().unwrap().len(), 1);
}

#[test]
fn more_opponents_than_slots_make_several_full_melees() {
    let ducks = ["tests/data/duck.red"; 12].join(" ");
    let measured = bench(&format!(
        "tests/data/duck.red --preset 94m --rounds 1 --against {ducks}"
    ));
    assert_eq!(measured["melees"].as_array().unwrap().len(), 2);
    // All 11 survive, and each earns 120 / 11.
    assert_eq!(measured["score"], 1000.0);
}

#[test]
fn evolve_and_tune_count_a_melees_points() {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().display();
    let evolve = format!(
        "evolve {DUCKS} --rounds 2 --steps 1 --from tests/data/duck.red --out {name}/evolved"
    );
    // Each of three survivors earns 8 / 3, where a duel's tie earns 1.
    assert!(output(&evolve).contains("fitness is 200.00"));
    for fitness in ["discriminant", "cycles"] {
        assert!(
            corehill(&format!("{evolve}2 --fitness {fitness}"), "")
                .2
                .contains("melee")
        );
    }

    std::fs::write(
        folder.path().join("dead.red"),
        ";tune a 1..2\n;assert WARRIORS == 11\na equ 1\njmp 0, a",
    )
    .unwrap();
    std::fs::write(folder.path().join("dat.red"), "dat 0").unwrap();
    let said = output(&format!(
        "tune {name}/dead.red --preset 94m --against {name}/dat.red --against {name}/dat.red --out {name}/tuned"
    ));
    assert!(said.contains("The original scores 800.0"), "{said}");
}
