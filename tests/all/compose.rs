use corehill_core::hill::Preset;
use corehill_core::mars::{Arena, Fight, Placement};
use corehill_core::redcode::{Instruction, Opcode, Settings, Source};
use corehill_lab::compose::{Brain, Composition, MEMORY, compose};
use fastrand::Rng;

use crate::process::output;
use crate::support::{code, files};

const ROLES: &str = "role a = a.red\nrole b = b.red\nrole c = c.red\n";

fn brain(text: &str) -> anyhow::Result<Brain> {
    Brain::parse(&Source::new(&format!("{ROLES}{text}")))
}

/// With roles that only sit still, each showing its number. All use one label.
fn compile(brain: &Brain) -> Composition {
    let sources =
        [0, 1, 2].map(|role| Source::new(&format!("n equ {role}\ntop jmp #top, n\nend top")));
    compose(brain, &sources, "94", &Preset::named("94").unwrap().rules).unwrap()
}

/// The roles that a brain plays: the first, and one after each result.
fn roles(brain: &Brain, results: &str) -> String {
    let states = results.chars().scan(0, |state, result| {
        *state = brain.machine.after(*state, "LWT".find(result).unwrap());
        Some(*state)
    });
    [0].into_iter()
        .chain(states)
        .map(|state| &*brain.roles[brain.machine.states[state].role].name)
        .collect()
}

#[test]
fn each_construct_means_what_the_manual_says() {
    for (plan, results, wanted) in [
        ("play a then b", "WLT", "abab"),
        ("play a while winning then b", "WWTL", "aaaba"),
        ("play a until 2 losses then b", "LWTLW", "aaaaba"),
        ("play a until 2 losses in a row then b", "LWLLW", "aaaaba"),
        ("play each(a, b, c)", "TLWLL", "aabbca"),
        ("play share(a: 2, b: 1)", "WLTWL", "abaaba"),
        ("play a while winning else b then c", "WTLLW", "aabcbc"),
        (
            "plan both = (a then b) until 1 loss\nplay both then c",
            "WWWLW",
            "ababca",
        ),
    ] {
        assert_eq!(roles(&brain(plan).unwrap(), results), wanted, "{plan}");
    }
}

fn random_plan(rng: &mut Rng, depth: u8) -> String {
    let [x, y] = [(); 2].map(|()| {
        if depth == 0 {
            rng.char('a'..='c').to_string()
        } else {
            random_plan(rng, depth - 1)
        }
    });
    match rng.u8(..8) {
        0 => format!("({x} then {y})"),
        1 => format!("({x} else {y})"),
        2 => format!("{x} while winning"),
        3 => format!(
            "{x} until {} losses{}",
            rng.u8(1..3),
            if rng.bool() { " in a row" } else { "" }
        ),
        4 => format!("each({x}, {y})"),
        5 => format!("share({x}: {}, {y}: 1)", rng.u8(1..3)),
        _ => x,
    }
}

/// Runs the first warrior to its role, which must take at most 8 cycles, and then ends the round with this result.
fn play_round(arena: &mut Arena, result: char) -> char {
    let role = (0..=8).find_map(|_| {
        let at = arena.queue(0)[0];
        let cell = arena.core()[usize::from(at)];
        let found = (cell.word.opcode() == Opcode::Jmp && cell.word.a_mode().symbol() == '#')
            .then_some((at, cell.b));
        (0..2).for_each(|_| arena.turn(&mut ()));
        found
    });
    let (at, role) = role.expect("no role within 8 cycles");
    match result {
        'L' => arena.set_cell(at, Instruction::EMPTY),
        'W' => arena.set_cell(arena.queue(1)[0], Instruction::EMPTY),
        _ => {}
    }
    arena.finish(&mut ());
    arena.next_round();
    char::from(b'a' + role as u8)
}

#[test]
fn the_compiled_warrior_picks_the_role_that_the_brain_says() {
    let settings = Settings {
        max_cycles: 20,
        ..Settings::default()
    };
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let plan = format!("play {}", random_plan(&mut rng, seed as u8 % 3));
        let brain = brain(&plan).unwrap();
        let (warrior, duck) = (
            code(&compile(&brain).redcode, settings),
            code("jmp 0", settings),
        );
        let results: String = (0..40)
            .map(|_| rng.choice(['L', 'W', 'T']).unwrap())
            .collect();
        let mut arena = Fight::new(settings, vec![&warrior, &duck], 41, Placement::CHECKSUM)
            .unwrap()
            .arena();
        let played: String = results
            .chars()
            .chain(['T'])
            .map(|result| play_round(&mut arena, result))
            .collect();
        assert_eq!(played, roles(&brain, &results), "{plan} after {results}");
    }
}

#[test]
fn it_recovers_from_any_brainwash() {
    let settings = Settings {
        max_cycles: 20,
        ..Settings::default()
    };
    let mut warrior = code(
        &compile(&brain("play each(a, b, c)").unwrap()).redcode,
        settings,
    );
    // Sharing its P-space is the easy way in. The enemy writes once, in the first round, after the switch has.
    warrior.pin = Some(1);
    for junk in (0..30).chain([4000, 7999]) {
        let enemy = code(
            &format!(
                "pin 1\nldp #0, 1\nseq #-1, #0\njmp 0\ndjn 0, #5\nstp #{junk}, #{MEMORY}\njmp 0"
            ),
            settings,
        );
        let mut arena = Fight::new(settings, vec![&warrior, &enemy], 6, Placement::CHECKSUM)
            .unwrap()
            .arena();
        let played: String = "TTLLL"
            .chars()
            .map(|result| play_round(&mut arena, result))
            .collect();
        assert!("abcabc".contains(&played[2..]), "{junk}: {played}");
    }
}

#[test]
fn the_optimiser_says_what_it_saved() {
    for (plan, states, instructions) in [
        ("play (a else b) then c", [3, 2], [20, 10]),
        ("play a until 3 losses", [3, 1], [20, 1]),
        ("play each(a, b, a, b)", [4, 2], [23, 16]),
    ] {
        let composition = compile(&brain(plan).unwrap());
        assert_eq!(
            (composition.states, composition.instructions),
            (states, instructions),
            "{plan}"
        );
    }
}

#[test]
fn a_role_keeps_its_code_whatever_its_source_leans_on() {
    let rules = &Preset::named("94").unwrap().rules;
    let brain = brain("play each(a, b)").unwrap();
    for file in files("warriors/94")
        .into_iter()
        .chain(files("tests/data/quirks"))
    {
        let source = Source::from_bytes(&std::fs::read(&file).unwrap());
        let Ok(own) = rules
            .assemble(&source)
            .map(|assembly| assembly.warrior.code.instructions)
        else {
            continue;
        };
        let redcode = compose(&brain, &[(); 3].map(|()| source.clone()), "94", rules)
            .unwrap()
            .redcode;
        let whole = rules
            .assemble(&Source::new(&redcode))
            .unwrap_or_else(|errors| panic!("{file:?}: {errors}"))
            .warrior
            .code;
        assert!(whole.instructions.ends_with(&own.repeat(2)), "{file:?}");
    }
    assert!(output("compose warriors/brains/stubborn.brain").contains("paper_front"));
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        ("", "no `play` line"),
        ("play d", "line 4: `d` is no role"),
        ("play a until losses", "a number"),
        ("play (a", "`)` is missing"),
    ] {
        assert!(
            format!("{:#}", brain(text).err().unwrap()).contains(message),
            "{text}"
        );
    }
    let sources = ["jmp 0", "for 90\ndat 1\nrof", "jmp 0"].map(Source::new);
    let error = compose(
        &brain("play each(a, b)").unwrap(),
        &sources,
        "94",
        &Preset::named("94").unwrap().rules,
    )
    .err()
    .unwrap();
    assert!(error.to_string().contains(
        "105 instructions, and the limit is 100. The longest part comes first: `b` has 90"
    ));
}

#[test]
fn another_name_for_a_plan_is_free_and_copies_are_bounded() {
    let big = "plan big = (a until 40 losses) until 40 losses\n";
    let plans = |plan: &str| {
        (0..15_000)
            .map(|number| format!("plan p{number} = {plan}\n"))
            .collect::<String>()
    };
    assert_eq!(
        brain(&format!("{big}{}play p14999", plans("big")))
            .unwrap()
            .machine
            .states
            .len(),
        1600
    );
    let roles: String = (0..100)
        .map(|number| format!("role r{number} = a.red\n"))
        .collect();
    for (text, message) in [
        (
            format!("{big}{}", plans("big then a")),
            "over 500000 states in all",
        ),
        (
            format!("{big}play big{}", " while winning".repeat(50_000)),
            "over 500000 states in all",
        ),
        (roles, "at most 100 roles"),
    ] {
        assert!(
            format!("{:#}", brain(&text).err().unwrap()).contains(message),
            "{text:.80}"
        );
    }
}
