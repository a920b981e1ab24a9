//! Tests that go from the text of a brain to its machine, or to a running warrior.

use corehill_core::mars::{Arena, Fight, Placement};
use corehill_core::redcode::{Code, Instruction, Mode, Opcode, Settings, Source};
use fastrand::Rng;

use super::machine::{FIRST_STATE, Outcome};
use super::switch::STATE_CELL;
use super::{Brain, Composition, Size, compose};
use crate::test_support::{assert_fails_with, code, rules};

const ROLES: &str = "role a = a.red\nrole b = b.red\nrole c = c.red\n";
/// A plan of 1,600 states.
const BIG_PLAN: &str = "plan big = (a until 40 losses) until 40 losses\n";
const MAX_CYCLES_TO_SWITCH: usize = 8;

/// A brain that has the roles `a`, `b` and `c`.
fn brain(text: &str) -> anyhow::Result<Brain> {
    Brain::parse(&Source::new(&format!("{ROLES}{text}")))
}

/// Each role sits still on a `jmp #0, N` that shows its index. They all use the same names.
fn compile(brain: &Brain) -> Composition {
    let sources: Vec<Source> = (0..brain.roles.len())
        .map(|role| Source::new(&format!("n equ {role}\ntop jmp #top, n\nend top")))
        .collect();
    compose(brain, &sources, "94", rules("94")).unwrap()
}

fn short_rounds() -> Settings {
    Settings {
        max_cycles: 20,
        ..Settings::default()
    }
}

/// Reads outcomes such as "WLT".
fn outcomes(letters: &str) -> impl Iterator<Item = Outcome> {
    letters.chars().map(|letter| match letter {
        'L' => Outcome::Loss,
        'W' => Outcome::Win,
        'T' => Outcome::Tie,
        _ => panic!("{letter} is no outcome"),
    })
}

/// The roles that a brain's machine plays: the first, and one after each outcome.
fn planned_roles(brain: &Brain, letters: &str) -> String {
    let role_name = |state: usize| &brain.roles[brain.machine.states[state].role].name;
    let mut state = FIRST_STATE;
    let mut names = role_name(state).clone();
    for outcome in outcomes(letters) {
        state = brain.machine.next_state(state, outcome);
        names += role_name(state);
    }
    names
}

/// The role that a compiled switcher plays in each round, when the rounds are forced to these outcomes.
fn played_roles(switcher: &Code, opponent: &Code, letters: &str) -> String {
    let rounds = letters.len() as u32;
    let fight = Fight::new(
        short_rounds(),
        vec![switcher, opponent],
        rounds,
        Placement::CHECKSUM,
    )
    .unwrap();
    let mut arena = fight.arena();
    let mut names = String::new();
    for outcome in outcomes(letters) {
        names.push(run_to_role(&mut arena));
        end_round(&mut arena, outcome);
    }
    names
}

/// Runs the first warrior until it reaches a role, and gives the name of that role.
fn run_to_role(arena: &mut Arena) -> char {
    for _ in 0..=MAX_CYCLES_TO_SWITCH {
        let next = arena.core()[usize::from(arena.queue(0)[0])];
        // Each of the two warriors has a turn.
        arena.turn(&mut ());
        arena.turn(&mut ());
        if next.word.opcode() == Opcode::Jmp && next.word.a_mode() == Mode::Immediate {
            return char::from(b'a' + next.b as u8);
        }
    }
    panic!("no role within {MAX_CYCLES_TO_SWITCH} cycles");
}

/// Ends the round with this outcome for the first warrior, by putting a DAT under the loser.
fn end_round(arena: &mut Arena, outcome: Outcome) {
    match outcome {
        Outcome::Loss => arena.set_cell(arena.queue(0)[0], Instruction::EMPTY),
        Outcome::Win => arena.set_cell(arena.queue(1)[0], Instruction::EMPTY),
        Outcome::Tie => {}
    }
    arena.finish(&mut ());
    arena.next_round();
}

fn random_plan(rng: &mut Rng, depth: u8) -> String {
    let x = random_operand(rng, depth);
    let y = random_operand(rng, depth);
    match rng.u8(..8) {
        0 => format!("({x} then {y})"),
        1 => format!("({x} else {y})"),
        2 => format!("{x} while winning"),
        3 => {
            let losses = rng.u8(1..3);
            let in_a_row = if rng.bool() { " in a row" } else { "" };
            format!("{x} until {losses} losses{in_a_row}")
        }
        4 => format!("each({x}, {y})"),
        5 => format!("share({x}: {}, {y}: 1)", rng.u8(1..3)),
        _ => x,
    }
}

fn random_operand(rng: &mut Rng, depth: u8) -> String {
    match depth {
        0 => rng.char('a'..='c').to_string(),
        _ => random_plan(rng, depth - 1),
    }
}

/// Lines that define the plans `p0` to `p14999`, all alike.
fn many_plans(plan: &str) -> String {
    (0..15_000)
        .map(|number| format!("plan p{number} = {plan}\n"))
        .collect()
}

#[test]
fn each_construct_means_what_the_manual_says() {
    for (plan, outcomes, roles) in [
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
        assert_eq!(
            planned_roles(&brain(plan).unwrap(), outcomes),
            roles,
            "{plan}"
        );
    }
}

#[test]
fn the_compiled_warrior_picks_the_role_that_the_brain_says() {
    let duck = code("jmp 0", short_rounds());
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let plan = format!("play {}", random_plan(&mut rng, seed as u8 % 3));
        let brain = brain(&plan).unwrap();
        let switcher = code(&compile(&brain).redcode, short_rounds());
        let outcomes: String = (0..40)
            .map(|_| rng.choice(['L', 'W', 'T']).unwrap())
            .collect();
        // One more round shows the role that follows the last outcome.
        let played = played_roles(&switcher, &duck, &format!("{outcomes}T"));
        assert_eq!(
            played,
            planned_roles(&brain, &outcomes),
            "{plan} after {outcomes}"
        );
    }
}

#[test]
fn a_switcher_recovers_from_any_brainwash() {
    let brain = brain("play each(a, b, c)").unwrap();
    let mut switcher = code(&compile(&brain).redcode, short_rounds());
    // The same PIN lets the opponent write to the switcher's P-space.
    switcher.pin = Some(1);
    for junk in (0..30).chain([4000, 7999]) {
        // It writes once, in the first round, after the switch has.
        let brainwasher = format!(
            "pin 1\nldp #0, 1\nseq #-1, #0\njmp 0\ndjn 0, #5\nstp #{junk}, #{STATE_CELL}\njmp 0"
        );
        let played = played_roles(&switcher, &code(&brainwasher, short_rounds()), "TTLLL");
        assert!("abcabc".contains(&played[2..]), "{junk}: {played}");
    }
}

#[test]
fn the_optimiser_says_what_it_saved() {
    let size = |states, instructions| Size {
        states,
        instructions,
    };
    for (plan, before, after) in [
        ("play (a else b) then c", size(3, 20), size(2, 10)),
        ("play a until 3 losses", size(3, 20), size(1, 1)),
        ("play each(a, b, a, b)", size(4, 23), size(2, 16)),
    ] {
        let composition = compile(&brain(plan).unwrap());
        assert_eq!(composition.unoptimised_size, before, "{plan}");
        assert_eq!(composition.size, after, "{plan}");
    }
}

#[test]
fn a_mistake_in_a_brain_is_named() {
    assert_fails_with(brain(""), "no `play` line");
    assert_fails_with(brain("play d"), "line 4: `d` is no role");
    assert_fails_with(brain("play a until losses"), "a number");
    assert_fails_with(brain("play (a"), "`)` is missing");
}

#[test]
fn a_warrior_that_is_too_long_is_refused_with_its_longest_part() {
    let brain = brain("play each(a, b)").unwrap();
    let sources = ["jmp 0", "for 90\ndat 1\nrof", "jmp 0"].map(Source::new);
    assert_fails_with(
        compose(&brain, &sources, "94", rules("94")),
        "105 instructions, and the limit is 100. The longest part comes first: `b` has 90",
    );
}

#[test]
fn another_name_for_a_plan_is_free() {
    let brain = brain(&format!("{BIG_PLAN}{}play p14999", many_plans("big"))).unwrap();
    assert_eq!(brain.machine.states.len(), 1600);
}

#[test]
fn the_states_of_all_plans_are_bounded() {
    let many_copies = format!("{BIG_PLAN}{}", many_plans("big then a"));
    assert_fails_with(brain(&many_copies), "over 500000 states in all");
    let many_repetitions = format!("{BIG_PLAN}play big{}", " while winning".repeat(50_000));
    assert_fails_with(brain(&many_repetitions), "over 500000 states in all");
}

#[test]
fn the_roles_are_bounded() {
    let roles: String = (0..100)
        .map(|number| format!("role r{number} = a.red\n"))
        .collect();
    assert_fails_with(brain(&roles), "at most 100 roles");
}
