//! `mars`, `hill` and `bench`, and what holds for every command that needs no server.

use std::process::Command;

use serde_json::Value;

use crate::app::{App, items};
use crate::process::{COREHILL, corehill, failure, json_output, output, output_with_input, run};
use crate::support::{assert_contains, assert_lacks, files, tiny_starters};

const DUCK: &str = "tests/data/duck.red";
const DUCK_AND_DODO: &str = ";redcode\n;name Duck\njmp 0\n;redcode\n;name Dodo\ndat 0\n";
const SMALL_HILL: &str = "hill --slots 5 --rounds 10 warriors/tiny";

#[test]
fn mars_reads_warriors_from_standard_input() {
    let scores = output_with_input("mars -bk --rounds 3 2-", DUCK_AND_DODO);

    assert_eq!(scores, "3 0\n0 0\n");
}

#[test]
fn mars_reads_options_and_then_warriors_from_standard_input() {
    let input = format!("-bk -r 2\n- - $\n{DUCK_AND_DODO}");

    let scores = output_with_input("mars -@ -", &input);

    assert_eq!(scores, "2 0\n0 0\n");
}

#[cfg(unix)]
#[test]
fn a_link_named_pmars_acts_as_pmars() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("pmars");
    std::os::unix::fs::symlink(COREHILL, &link).unwrap();

    let (_, scores, stderr) = run(Command::new(link), &format!("-bk {DUCK} {DUCK}"), "");

    assert_eq!(scores, "0 1\n0 1\n", "{stderr}");
}

#[test]
fn a_source_cannot_act_on_the_terminal() {
    let clear_screen = "\x1b[2J";
    let source = format!(";name {clear_screen}boo\njmp 0\n{clear_screen} equ 1");

    let (_, stdout, stderr) = corehill("mars -", &source);

    assert_lacks(&stdout, "\x1b");
    assert_lacks(&stderr, "\x1b");
    assert_contains(&stderr, "U+001B");
}

#[test]
fn an_option_file_that_names_itself_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("loop.opt");
    let option = format!("-@ {}\n", file.display());
    std::fs::write(&file, option.repeat(8)).unwrap();

    let error = failure(&format!("mars {option}"));

    assert_contains(&error, "over 100 option files");
}

#[test]
fn an_option_file_keeps_backslashes_and_apostrophes() {
    let folder = tempfile::tempdir().unwrap();
    let unquoted = folder.path().join("ann's\\imp.red");
    let quoted = folder.path().join("two words.red");
    for file in [&unquoted, &quoted] {
        std::fs::write(file, ";assert 1\njmp 0").unwrap();
    }
    let options = format!(
        "-bk -r 3 ; it's three\n{} \"{}\"\n",
        unquoted.display(),
        quoted.display()
    );

    let scores = output_with_input("mars -@ -", &options);

    assert_eq!(scores, "0 3\n0 3\n");
}

#[test]
fn a_word_for_a_position_is_the_same_number_in_every_build() {
    let by_word = output(&format!("mars -b -c 1 --trace -F word {DUCK} {DUCK}"));

    // This is the least distance, 1, plus the first 29 bits of the word's SHA-256.
    let by_number = output(&format!("mars -b -c 1 --trace -F 320355790 {DUCK} {DUCK}"));
    assert_eq!(by_word, by_number);
}

#[tokio::test]
async fn hill_gives_what_the_server_gives() {
    let app = App::new("[hills.diversity]\nslots = 5\nrounds = 10").await;
    for source in tiny_starters() {
        app.enter("diversity", &source).await;
    }
    let served = app.get("/api/hills/diversity").await.json();
    let served_csv = app
        .get("/api/hills/diversity/tables/standings?format=csv")
        .await;

    let offline = json_output(SMALL_HILL);
    let offline_csv = output(&format!("{SMALL_HILL} --table standings --format csv"));

    assert_eq!(offline["matrix"], served["matrix"]);
    assert_eq!(offline_csv, served_csv.text);
}

#[test]
fn hill_gives_a_verdict_for_each_warrior() {
    let hill = json_output(SMALL_HILL);

    assert_eq!(items(&hill["summary"]).len(), files("warriors/tiny").len());
}

#[test]
fn hill_prints_the_discriminants() {
    let tables = output(SMALL_HILL);

    assert_contains(&tables, "Discriminant 2");
}

#[test]
fn hill_names_and_skips_a_file_that_does_not_assemble() {
    let faulty = "tests/data/quirks/rejected/missing_comma.red";

    let (status, stdout, stderr) = corehill(&format!("hill --rounds 2 {faulty} {DUCK}"), "");

    assert_eq!(status, 0, "{stderr}");
    assert_contains(&stdout, "Duck");
    assert_contains(&stderr, "missing_comma.red: line");
}

fn bench_a_stone(options: &str) -> Value {
    json_output(&format!(
        "bench warriors/tiny/stone-cobble.red --against warriors/tiny {options}"
    ))
}

fn score(result: &Value) -> f64 {
    result["score"].as_f64().unwrap()
}

fn margin(result: &Value) -> f64 {
    result["margin"].as_f64().unwrap()
}

#[test]
fn bench_lists_each_opponent() {
    let result = bench_a_stone("--rounds 10");

    assert_eq!(
        items(&result["opponents"]).len(),
        files("warriors/tiny").len()
    );
}

#[test]
fn the_margin_of_bench_shrinks_with_more_rounds() {
    let of_few = margin(&bench_a_stone("--rounds 10"));
    let of_many = margin(&bench_a_stone("--rounds 160"));

    assert!(of_few > 3.0 * of_many, "from {of_few} to {of_many}");
}

#[test]
fn a_sampled_score_is_within_two_margins_of_the_exact_one() {
    let sampled = bench_a_stone("--rounds 160");
    let exact = bench_a_stone("");

    assert_eq!(margin(&exact), 0.0);
    let error = (score(&sampled) - score(&exact)).abs();
    assert!(
        error < 2.0 * margin(&sampled),
        "off by {error} in {sampled}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    for arguments in [
        "compose warriors/brains/stubborn.brain",
        "mars -c 2 --trace=json tests/data/duck.red",
    ] {
        let full_disk = std::fs::File::create("/dev/full").unwrap();

        let finished = Command::new(COREHILL)
            .args(arguments.split(' '))
            .stdout(full_disk)
            .output()
            .unwrap();

        assert!(!finished.status.success(), "{arguments}");
        let stderr = String::from_utf8_lossy(&finished.stderr);
        assert_contains(&stderr, "cannot write the output");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_program_is_loaded_at_a_random_address() {
    // These are `e_type` and `ET_DYN` of the ELF header.
    const FILE_TYPE_OFFSET: usize = 16;
    const POSITION_INDEPENDENT: u16 = 3;
    let program = std::fs::read(COREHILL).unwrap();

    let file_type = u16::from_ne_bytes([program[FILE_TYPE_OFFSET], program[FILE_TYPE_OFFSET + 1]]);

    assert_eq!(file_type, POSITION_INDEPENDENT);
}
