//! The commands that need no server.

use serde_json::Value;

use crate::app::App;
use crate::process::{COREHILL, corehill, output, run};
use crate::support::files;

fn json(arguments: &str) -> Value {
    serde_json::from_str(&output(&format!("{arguments} --format json"))).unwrap()
}

#[test]
fn mars_reads_warriors_from_standard_input() {
    let two = ";redcode\n;name Duck\njmp 0\n;redcode\n;name Dodo\ndat 0\n";
    assert_eq!(corehill("mars -bk --rounds 3 2-", two).1, "3 0\n0 0\n");
    assert_eq!(
        corehill("mars -@ -", &format!("-bk -r 2\n- - $\n{two}")).1,
        "2 0\n0 0\n"
    );
}

#[cfg(unix)]
#[test]
fn a_link_named_pmars_acts_as_pmars() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("pmars");
    std::os::unix::fs::symlink(COREHILL, &link).unwrap();
    assert_eq!(
        run(
            std::process::Command::new(link),
            "-bk tests/data/duck.red tests/data/duck.red",
            ""
        )
        .1,
        "0 1\n0 1\n"
    );
}

#[test]
fn a_name_cannot_act_on_the_terminal() {
    let (_, out, errors) = corehill("mars -", ";name \x1b[2Jboo\njmp 0\n\x1b[2J equ 1");
    assert!(!out.contains('\x1b') && !errors.contains('\x1b') && errors.contains("U+001B"));
}

#[tokio::test]
async fn hill_gives_what_the_server_gives() {
    let app = App::new("[hills.diversity]\nslots = 5\nrounds = 10").await;
    for file in files("warriors/tiny") {
        app.enter("diversity", &std::fs::read_to_string(file).unwrap())
            .await;
    }
    let arguments = "hill --slots 5 --rounds 10 warriors/tiny";
    let offline = json(arguments);
    assert_eq!(
        offline["matrix"],
        app.get("/api/hills/diversity").await.json()["matrix"]
    );
    assert_eq!(
        offline["summary"].as_array().unwrap().len(),
        files("warriors/tiny").len()
    );
    assert_eq!(
        output(&format!("{arguments} --table standings --format csv")),
        app.get("/api/hills/diversity/tables/standings?format=csv")
            .await
            .text
    );
    assert!(output(arguments).contains("Discriminant 2"));
}

#[test]
fn a_file_that_does_not_assemble_is_named_and_skipped() {
    let (status, out, errors) = corehill(
        "hill --rounds 2 tests/data/quirks/rejected/missing_comma.red tests/data/duck.red",
        "",
    );
    assert!(
        status == 0 && out.contains("Duck") && errors.contains("missing_comma.red: line"),
        "{errors}"
    );
}

#[test]
fn bench_gives_each_score_and_a_margin_that_shrinks() {
    let bench = |options| {
        json(&format!(
            "bench warriors/tiny/stone-cobble.red --against warriors/tiny {options}"
        ))
    };
    let (few, many, exact) = (bench("--rounds 10"), bench("--rounds 160"), bench(""));
    let figure = |result: &Value, name: &str| result[name].as_f64().unwrap();
    assert_eq!(
        few["opponents"].as_array().unwrap().len(),
        files("warriors/tiny").len()
    );
    assert!(
        figure(&few, "margin") > 3.0 * figure(&many, "margin") && figure(&exact, "margin") == 0.0
    );
    assert!(
        (figure(&many, "score") - figure(&exact, "score")).abs() < 2.0 * figure(&many, "margin")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    for arguments in [
        "compose warriors/brains/stubborn.brain",
        "mars -c 2 --trace=json tests/data/duck.red",
    ] {
        let mut command = std::process::Command::new(COREHILL);
        let done = command
            .args(arguments.split(' '))
            .stdout(std::fs::File::create("/dev/full").unwrap())
            .output()
            .unwrap();
        assert!(
            !done.status.success()
                && String::from_utf8_lossy(&done.stderr).contains("cannot write the output")
        );
    }
}

#[test]
fn option_files_that_name_each_other_are_bounded() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("loop.opt");
    std::fs::write(&file, format!("-@ {}\n", file.display()).repeat(8)).unwrap();
    assert!(
        corehill(&format!("mars -@ {}", file.display()), "")
            .2
            .contains("over 100 option files")
    );
}

#[test]
fn an_option_file_keeps_backslashes_and_apostrophes() {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().display();
    for file in ["ann's\\imp.red", "two words.red"] {
        std::fs::write(folder.path().join(file), ";assert 1\njmp 0").unwrap();
    }
    let options =
        format!("-bk -r 3 ; it's three\n{name}/ann's\\imp.red \"{name}/two words.red\"\n");
    assert_eq!(corehill("mars -@ -", &options).1, "0 3\n0 3\n");
}

#[test]
fn a_word_for_a_position_is_the_same_number_in_every_build() {
    let fight = |position| {
        output(&format!(
            "mars -b -c 1 --trace -F {position} tests/data/duck.red tests/data/duck.red"
        ))
    };
    // The distance, 1, and the first 29 bits of the word's SHA-256.
    assert_eq!(fight("word"), fight("320355790"));
}
