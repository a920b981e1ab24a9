//! The tuned simulator against the general arena. A debug build checks the tuned one's bounds.

use corehill_core::mars::{Fight, FightError, Placement};
use corehill_core::redcode::Settings;

use crate::support::{code, files};

#[test]
fn both_agree_on_real_strategies() {
    let settings = Settings::TINY;
    let read = |file| code(&std::fs::read_to_string(file).unwrap(), settings);
    let warriors: Vec<_> = files("warriors/tiny").into_iter().map(read).collect();
    for (index, a) in warriors.iter().enumerate() {
        for b in &warriors[..=index] {
            let fight = Fight::new(settings, vec![a, b], 12, Placement::CHECKSUM).unwrap();
            assert_eq!(fight.play(), crate::support::play_in_arena(&fight));
        }
    }
}

#[test]
fn a_certain_tie_is_played_on_while_p_space_can_change() {
    // It dies in the second round, if the first runs for long enough to store its mark.
    let text = "ldp #1, mark\njmn die, mark\nspl 0\ndjn 0, #7000\nstp #1, #1\njmp 0\nmark dat 0\ndie dat 0";
    let settings = Settings::STANDARD.with_max_cycles(30_000);
    let (slow, splitter) = (code(text, settings), code("spl 0\njmp -1", settings));
    for cycles in (1000..30_000).step_by(1000) {
        let fight = Fight::new(
            Settings {
                max_cycles: cycles,
                ..settings
            },
            vec![&slow, &splitter],
            2,
            Placement::CHECKSUM,
        )
        .unwrap();
        assert_eq!(
            fight.play(),
            crate::support::play_in_arena(&fight),
            "{cycles} cycles"
        );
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
        assert_eq!(
            Fight::new(settings, vec![&imp, &imp], 1, Placement::CHECKSUM)
                .unwrap()
                .play()
                .ties(0),
            1
        );
    }
}

#[test]
fn positions_are_those_of_pmars() {
    let imp = code("mov 0, 1", Settings::default());
    let permuted = Placement {
        permute: true,
        ..Placement::fixed(4000)
    };
    for (warriors, placement, wanted) in [
        (2, Placement::fixed(4000), &[4000, 3398, 1376][..]),
        (
            3,
            Placement::fixed(4000),
            &[3398, 1376, 5987, 5790, 3395, 5616],
        ),
        (2, Placement::CHECKSUM, &[4538, 6222, 5550]),
        (2, permuted, &[4000, 7599, 1312]),
    ] {
        let mut arena = Fight::new(Settings::default(), vec![&imp; warriors], 3, placement)
            .unwrap()
            .arena();
        let mut positions = Vec::new();
        for _ in 0..3 {
            positions.extend_from_slice(&arena.start().positions()[1..]);
            arena.next_round();
        }
        assert_eq!(positions, wanted);
    }
}

#[test]
fn code_for_a_larger_core_is_refused() {
    let far = code("jmp 4000", Settings::default());
    let fight = Fight::new(Settings::TINY, vec![&far, &far], 1, Placement::CHECKSUM);
    assert_eq!(fight.err(), Some(FightError::Misfit(1)));
}
