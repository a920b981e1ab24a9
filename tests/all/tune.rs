use crate::process::corehill;

/// Its step of 40 bombs only two cells. `idle` changes no code. The comment is in Latin-1.
const STONE: &[u8] = b";redcode-nano\r\n;tune step 1..79\r\n;tune idle 1..2\r\nstep equ 40 ; \xe9\r\nidle EQU 1\r\nadd #step, 1\r\nmov 2, 2\r\njmp -2\r\n";

/// Gives what it printed, the tuned file and the report.
fn tune(source: &[u8], options: &str) -> (String, Vec<u8>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("stone.red"), source).unwrap();
    let name = folder.path().display();
    let (_, out, errors) = corehill(
        &format!("tune {name}/stone.red --against warriors/nano/clear-duster.red --out {name}/out {options}"),
        "",
    );
    let read = |file| std::fs::read(folder.path().join("out").join(file)).unwrap_or_default();
    ((out + &errors).replace(&name.to_string(), ""), read("stone.red"), String::from_utf8(read("report.html")).unwrap())
}

#[test]
fn only_the_marked_numbers_change_and_a_seed_repeats() {
    let (said, tuned, report) = tune(STONE, "--effort 1000");
    assert!(said.contains("79 positions") && said.contains("no position was left"), "{said}");
    let step = said.split("step = ").nth(1).unwrap().split(',').next().unwrap();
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
    assert_eq!(tune(STONE, "--steps 9 --seed 4"), tune(STONE, "--steps 9 --seed 4"));
}

#[test]
fn the_caps_and_the_floor_hold() {
    assert!(tune(STONE, "--max-positions 10").0.contains("10 positions"));
    assert!(tune(STONE, "--effort 2").0.contains("cap on accepted"));
    let (said, tuned, _) = tune(STONE, "--floor 299 --steps 30");
    assert!(said.contains("No position passed acceptance, so the original stands") && tuned == STONE);
}

#[test]
fn a_wrong_mark_is_named() {
    for (source, message) in [
        ("jmp 0", "mark 1 to 32"),
        (";tune a 1-5\na equ 1\njmp a", "line 1: write it as"),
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
    let (_, _, errors) = corehill(&format!("tune {name}/stone.red --against warriors/nano --out {name}/."), "");
    assert!(errors.contains("would replace") && std::fs::read(file).unwrap() == STONE);
}

#[test]
fn only_what_the_assembler_reads_is_marked_or_changed() {
    let ignored = b";tune lost 1..2\r\nstep equ 7\r\n";
    let source = [ignored, STONE, b"end\r\n", ignored].concat();
    let (said, tuned, _) = tune(&source, "--effort 5");
    assert!(said.contains("step = "), "{said}");
    assert!(tuned.starts_with(ignored));
    assert!(tuned.ends_with(ignored));
    assert_ne!(tuned, source);
}
