//! The tuned simulator, held against the general one. A debug build also checks the tuned one's bounds.
//!
//! These tests have a target of their own so that they can be run under valgrind. Keep them to a few seconds.

mod warriors;

use std::path::Path;
use std::time::{Duration, Instant};

use corehill_core::mars::{Fight, Placement, Seed, Tally};
use corehill_core::redcode::{Code, Instruction, Settings, Word};
use fastrand::Rng;

use warriors::code;

/// [`Fight::play`] uses the tuned simulator, and an arena is the general one.
fn play_in_arena(fight: &Fight) -> Tally {
    let mut arena = fight.arena();
    let mut tally = Tally::new(fight.warriors().len());
    for _ in 0..fight.rounds() {
        tally.add_rounds(arena.finish(&mut ()), 1);
        arena.next_round();
    }
    tally
}

/// The project's starter warriors for the tiny hill, in order of name.
fn tiny_starters() -> Vec<Code> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../warriors/tiny");
    let mut files: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    files
        .iter()
        .map(|file| code(&std::fs::read_to_string(file).unwrap(), Settings::TINY))
        .collect()
}

#[test]
fn both_agree_on_real_strategies() {
    let warriors = tiny_starters();
    for (index, a) in warriors.iter().enumerate() {
        for b in &warriors[..=index] {
            let fight = Fight::new(Settings::TINY, [a, b], 12, Placement::CHECKSUM).unwrap();
            assert_eq!(fight.play(), play_in_arena(&fight));
        }
    }
}

#[test]
fn a_certain_tie_is_played_on_while_p_space_can_change() {
    // This warrior dies in the second round, if the first runs for long enough to store its mark.
    let text = "
             ldp #1, mark
             jmn die, mark
             spl 0
             djn 0, #7000
             stp #1, #1
             jmp 0
        mark dat 0
        die  dat 0";
    let slow = code(text, Settings::STANDARD);
    let splitter = code("spl 0\njmp -1", Settings::STANDARD);
    for cycles in (1000..30_000).step_by(1000) {
        let settings = Settings::STANDARD.with_max_cycles(cycles);
        let fight = Fight::new(settings, [&slow, &splitter], 2, Placement::CHECKSUM).unwrap();
        assert_eq!(fight.play(), play_in_arena(&fight), "{cycles} cycles");
    }
}

#[test]
fn an_imp_crosses_the_end_of_the_largest_cores() {
    for core_size in [65534, 65535] {
        let settings = Settings::STANDARD
            .with_core_size(core_size)
            .with_max_processes(2)
            .with_max_cycles(140_000)
            .with_max_length(10);
        let imp = code("mov 0, 1", settings);
        let fight = Fight::new(settings, [&imp, &imp], 1, Placement::CHECKSUM).unwrap();
        assert_eq!(fight.play().ties(0), 1, "a core of {core_size}");
    }
}

/// `FUZZ_SECONDS` asks for a long run on new seeds, or on those from `FUZZ_SEED` on.
#[test]
fn fuzz_both_with_random_warriors() {
    let Some(seconds) = number_from_environment("FUZZ_SECONDS") else {
        for seed in 0..1500 {
            assert_both_agree_on_random_fight(seed);
        }
        return;
    };
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut seed = number_from_environment("FUZZ_SEED").unwrap_or_else(|| fastrand::u64(..1 << 60));
    while Instant::now() < end {
        assert_both_agree_on_random_fight(seed);
        seed += 1;
    }
}

fn number_from_environment(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().expect(name))
}

fn assert_both_agree_on_random_fight(seed: u64) {
    // The panic is caught so that a failed bounds check names the seed too.
    let outcome = std::panic::catch_unwind(|| {
        let fight = random_fight(&mut Rng::with_seed(seed));
        assert_eq!(fight.play(), play_in_arena(&fight));
    });
    assert!(outcome.is_ok(), "seed {seed}");
}

fn random_fight(rng: &mut Rng) -> Fight {
    let warriors = rng.choice([2, 2, 2, 2, 3, 10, 36]).unwrap();
    let settings = random_settings(rng, warriors);
    let codes: Vec<Code> = (0..warriors).map(|_| random_code(rng, settings)).collect();
    let placement = Placement {
        seed: Seed::Time(rng.u32(..)),
        permute: warriors == 2 && rng.bool(),
    };
    Fight::new(settings, codes, 4, placement).unwrap()
}

fn random_settings(rng: &mut Rng, warriors: u16) -> Settings {
    const CORE_SIZES: [u16; 11] = [2, 24, 25, 80, 800, 800, 8000, 8192, 55440, 65534, 65535];
    let core_size = rng.choice(CORE_SIZES).unwrap().max(warriors);
    let room_for_each = u32::from(core_size / warriors);
    let length = rng.u32(1..=room_for_each.min(12));
    let cycles = rng.u64(if warriors == 2 { 1..1500 } else { 200..400 });
    let processes = rng.choice([1, 2, 8, 800, u32::MAX]).unwrap();
    Settings::STANDARD
        .with_core_size(core_size)
        .with_max_processes(processes)
        .with_max_cycles(cycles)
        .with_max_length(length)
}

/// Any instructions at all. If there is room, two splits come first, to keep the warrior alive for long enough to matter.
fn random_code(rng: &mut Rng, settings: Settings) -> Code {
    let mut warrior = if settings.max_length > 2 {
        code("spl #0\nspl 2", settings)
    } else {
        Code::default()
    };
    while warrior.len() < settings.max_length as usize {
        if let Some(word) = Word::from_bits(rng.u16(..Word::LIMIT as u16)) {
            let a = random_number(rng, settings.core_size);
            let b = random_number(rng, settings.core_size);
            warrior.instructions.push(Instruction { word, a, b });
        }
    }
    warrior.pin = rng.choice([None, None, Some(0), Some(7)]).unwrap();
    warrior
}

/// Half of all numbers are near 0, so that a warrior often acts on its own code.
fn random_number(rng: &mut Rng, core_size: u16) -> u16 {
    let size = i32::from(core_size);
    let number = if rng.bool() {
        rng.i32(-4..5)
    } else {
        rng.i32(0..size)
    };
    number.rem_euclid(size) as u16
}
