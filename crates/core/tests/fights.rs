//! What a fight accepts, and where it puts the warriors.

mod warriors;

use corehill_core::mars::{Fight, FightError, Placement};
use corehill_core::redcode::Settings;

use warriors::code;

const PERMUTED: Placement = Placement {
    permute: true,
    ..Placement::first_round_at(4000)
};

fn fight_of_imps(warriors: usize, placement: Placement) -> Result<Fight, FightError> {
    let imp = code("mov 0, 1", Settings::STANDARD);
    Fight::new(Settings::STANDARD, vec![imp; warriors], 3, placement)
}

/// Where all the warriors but the first stand, in each of three rounds.
fn positions(warriors: usize, placement: Placement) -> Vec<u16> {
    let mut arena = fight_of_imps(warriors, placement).unwrap().arena();
    let mut positions = Vec::new();
    for _ in 0..3 {
        positions.extend_from_slice(&arena.start().positions()[1..]);
        arena.next_round();
    }
    positions
}

#[test]
fn a_fixed_position_gives_the_series_of_pmars() {
    assert_eq!(
        positions(2, Placement::first_round_at(4000)),
        [4000, 3398, 1376]
    );
}

#[test]
fn a_melee_gives_the_series_of_pmars() {
    assert_eq!(
        positions(3, Placement::first_round_at(4000)),
        [3398, 1376, 5987, 5790, 3395, 5616]
    );
}

#[test]
fn a_checksum_gives_the_series_of_pmars() {
    assert_eq!(positions(2, Placement::CHECKSUM), [4538, 6222, 5550]);
}

#[test]
fn a_permutation_gives_the_series_of_pmars() {
    assert_eq!(positions(2, PERMUTED), [4000, 7599, 1312]);
}

#[test]
fn a_later_round_has_the_p_space_that_earlier_rounds_left() {
    let settings = Settings::NANO;
    let text = "ldp.a #1, count\nadd.a #1, count\ncount stp.ab #0, #1\njmp 0";
    let counter = code(text, settings);
    let duck = code("jmp 0", settings);
    let fight = Fight::new(settings, [counter, duck], 5, Placement::CHECKSUM).unwrap();
    assert_eq!(fight.arena_at(3).p_spaces().load(0, 1), 3);
}

#[test]
fn a_melee_cannot_be_permuted() {
    assert_eq!(fight_of_imps(3, PERMUTED).err(), Some(FightError::Permute));
}

#[test]
fn a_position_within_the_least_distance_is_refused() {
    let fight = fight_of_imps(2, Placement::first_round_at(99));
    assert_eq!(fight.err(), Some(FightError::Position(100)));
}

#[test]
fn code_for_a_larger_core_is_refused() {
    let far = code("jmp 4000", Settings::STANDARD);
    let fight = Fight::new(Settings::TINY, [&far, &far], 1, Placement::CHECKSUM);
    assert_eq!(fight.err(), Some(FightError::Misfit(1)));
}
