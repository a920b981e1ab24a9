//! `bench`, `evolve` and `tune` on a hill of melees.

use std::path::Path;

use corehill_core::hill::seed_from;

use crate::app::items;
use crate::process::{failure, json_output, output};
use crate::support::{assert_contains, files};

const DUCK: &str = "tests/data/duck.red";

/// The points of the last warrior of a melee, which has the last line of `mars -k`.
fn points_of_last_warrior(scores: &str) -> f64 {
    let line = scores.lines().last().unwrap();
    let (points, _) = line.split_once(' ').unwrap();
    points.parse().unwrap()
}

#[test]
fn bench_gives_the_points_of_one_fight_of_all() {
    let warriors: Vec<String> = files("warriors/94")
        .iter()
        .map(|file| file.display().to_string())
        .collect();
    let opponents = warriors[..3].join(" ");
    let challenger = &warriors[3];
    // `bench` draws the seed of its first melee in this way.
    let seed = seed_from(fastrand::Rng::with_seed(1).u64(..));
    let scores = output(&format!(
        "mars -bk -r 20 -F {seed} {opponents} {challenger}"
    ));

    let result = json_output(&format!(
        "bench {challenger} --preset 94m --rounds 20 --against {opponents}"
    ));

    assert_eq!(items(&result["melees"]).len(), 1);
    // A score is the points of 100 rounds.
    assert_eq!(result["score"], 5.0 * points_of_last_warrior(&scores));
}

#[test]
fn more_opponents_than_slots_make_several_full_melees() {
    let ducks = [DUCK; 12].join(" ");

    let result = json_output(&format!(
        "bench {DUCK} --preset 94m --rounds 1 --against {ducks}"
    ));

    assert_eq!(items(&result["melees"]).len(), 2);
    // All 11 survive, and each earns 120 / 11.
    assert_eq!(result["score"], 1000.0);
}

/// Evolves a duck for one step, in a melee with two others.
fn evolve_arguments(folder: &Path) -> String {
    let out = folder.join("evolved");
    let melee = format!("--preset 94m --rounds 2 --against {DUCK} --against {DUCK}");
    format!(
        "evolve {melee} --steps 1 --from {DUCK} --out {}",
        out.display()
    )
}

#[test]
fn evolve_counts_the_points_of_a_melee() {
    let folder = tempfile::tempdir().unwrap();

    let report = output(&evolve_arguments(folder.path()));

    // Each of three survivors earns 8 / 3, where a duel's tie earns 1.
    assert_contains(&report, "fitness is 200.00");
}

#[test]
fn evolve_refuses_a_fitness_that_needs_duels() {
    let folder = tempfile::tempdir().unwrap();
    let evolve = evolve_arguments(folder.path());

    for fitness in ["discriminant", "cycles"] {
        let error = failure(&format!("{evolve} --fitness {fitness}"));

        assert_contains(&error, "melee");
    }
}

#[test]
fn tune_counts_the_points_of_a_melee() {
    let folder = tempfile::tempdir().unwrap();
    let survivor = ";tune a 1..2\n;assert WARRIORS == 11\na equ 1\njmp 0, a";
    std::fs::write(folder.path().join("survivor.red"), survivor).unwrap();
    std::fs::write(folder.path().join("dodo.red"), "dat 0").unwrap();
    let path = folder.path().display();
    let dodos = format!("--against {path}/dodo.red --against {path}/dodo.red");

    let report = output(&format!(
        "tune {path}/survivor.red --preset 94m {dodos} --out {path}/tuned"
    ));

    // The one survivor of three earns 8 in each round.
    assert_contains(&report, "The original scores 800.0");
}
