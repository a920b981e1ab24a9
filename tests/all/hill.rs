use std::sync::Arc;

use corehill_core::hill::{
    ChallengeResults, Distance, Entrant, Hill, Preset, Record, Rule, Rules, Seat, Verdict,
    WarriorNumber, WarriorRef,
};
use uuid::Uuid;

pub fn rules(slots: usize, rule: Rule, distance: Distance) -> Rules {
    Rules {
        slots: Some(slots),
        rule,
        distance,
        ..Preset::named("diversity").unwrap().rules.clone()
    }
}

pub fn entrant(number: usize) -> Arc<Entrant> {
    let warrior = WarriorRef {
        id: Uuid::from_u128(number as u128),
        name: number.to_string(),
        author: "Test".into(),
    };
    Arc::new(Entrant {
        number: WarriorNumber(number as i64),
        warrior,
        owner: None,
        code: Default::default(),
        seed: 0,
    })
}

/// Enters warriors 0, 1, 2 and on, whose results are `cell(newer, older)`.
pub fn run(
    rules: Rules,
    count: usize,
    cell: impl Fn(usize, usize) -> Record,
) -> (Hill, Vec<Verdict>) {
    let mut hill = Hill::new(Arc::new(rules));
    let enter = |newer| {
        let row = numbers(&hill)
            .into_iter()
            .chain([newer])
            .map(|older| cell(newer, older))
            .collect();
        hill.challenge(entrant(newer), ChallengeResults::Duels(row))
    };
    let verdicts = (0..count).map(enter).collect();
    (hill, verdicts)
}

fn numbers(hill: &Hill) -> Vec<usize> {
    hill.members()
        .iter()
        .map(|member| member.entrant.number.0 as usize)
        .collect()
}

pub fn seats(hill: &Hill) -> Vec<Seat> {
    hill.seats().collect()
}

/// Between the two oldest members.
fn first_distance(hill: &Hill) -> f64 {
    let seats = seats(hill);
    hill.duels()
        .unwrap()
        .distance(seats[0], seats[1], Distance::One)
}

fn random_cell(seed: u64, newer: usize, older: usize) -> Record {
    // Few rounds, so that ties in every figure are common.
    let mut rng = fastrand::Rng::with_seed(seed << 32 | (newer as u64) << 16 | older as u64);
    let wins = rng.u32(0..=1);
    let losses = if newer == older {
        wins
    } else {
        rng.u32(0..=2 - wins)
    };
    Record::new(wins, losses, 2 - wins - losses)
}

/// The rules in the plainest way, from the whole matrix of the given warriors.
fn plain_loser(warriors: &[usize], rules: &Rules, cell: impl Fn(usize, usize) -> Record) -> usize {
    let cell = |a: usize, b: usize| {
        if a < b {
            cell(b, a).mirrored()
        } else {
            cell(a, b)
        }
    };
    let score = |a| warriors.iter().map(|&b| cell(a, b).score()).sum::<u64>();
    let fields = if rules.distance == Distance::One {
        3
    } else {
        2
    };
    let row = |a| {
        warriors
            .iter()
            .flat_map(move |&b| <[u32; 3]>::from(cell(a, b)).into_iter().take(fields))
    };
    let gap = |a, b| {
        row(a)
            .zip(row(b))
            .map(|(x, y)| u64::from(x.abs_diff(y)).pow(2))
            .sum::<u64>()
    };
    let nearest = |a| {
        warriors
            .iter()
            .filter(|&&b| b != a)
            .map(|&b| (gap(a, b), b))
            .min()
            .unwrap()
    };
    let challenger = *warriors.last().unwrap();
    let safety = |a| match rules.rule {
        Rule::Score => 0,
        Rule::Nearest => u64::from(a != challenger && a != nearest(challenger).1),
        Rule::ClosestPair => nearest(a).0,
        Rule::Discriminant => score(a).pow(2) * nearest(a).0,
    };
    *warriors
        .iter()
        .min_by_key(|&&a| (safety(a), score(a), std::cmp::Reverse(a)))
        .unwrap()
}

#[test]
fn every_rule_agrees_with_its_plain_definition() {
    for seed in 0..40 {
        for rule in [
            Rule::Score,
            Rule::Nearest,
            Rule::ClosestPair,
            Rule::Discriminant,
        ] {
            for distance in Distance::BOTH {
                let rules = rules(1 + seed as usize % 6, rule, distance);
                let cell = |newer, older| random_cell(seed, newer, older);
                let (hill, verdicts) = run(rules.clone(), 20, cell);
                let mut members = Vec::new();
                for (number, verdict) in verdicts.iter().enumerate() {
                    members.push(number);
                    let loser = (Some(members.len()) > rules.slots)
                        .then(|| plain_loser(&members, &rules, cell));
                    members.retain(|&member| Some(member) != loser);
                    assert_eq!(
                        verdict
                            .pushed_off()
                            .map(|gone| gone.warrior.id.as_u128() as usize),
                        loser
                    );
                }
                assert_eq!(numbers(&hill), members);
            }
        }
    }
}

/// 0 beats 1, 2 is a copy of 0, and 3 loses to all.
fn twins(newer: usize, older: usize) -> Record {
    match (newer, older) {
        (1, 0) => Record::new(2, 8, 0),
        (2, 1) => Record::new(8, 2, 0),
        (3, 0..3) => Record::new(0, 10, 0),
        _ => Record::new(5, 5, 0),
    }
}

#[test]
fn a_copy_fails_on_a_diversity_hill_and_enters_a_classic_one() {
    let (hill, verdicts) = run(rules(2, Rule::Discriminant, Distance::One), 3, twins);
    assert_eq!(
        verdicts[2].to_string(),
        "2 does not enter, because it had the lowest discriminant, 0: a score of 54 times a distance of 0.00 from 0."
    );
    assert_eq!(first_distance(&hill), 6.0);
    assert_eq!(
        hill.figures(seats(&hill)[0]).discriminant(Distance::One),
        Some(39.0 * 6.0)
    );
    let (_, verdicts) = run(rules(2, Rule::Score, Distance::One), 3, twins);
    assert_eq!(
        verdicts[2].to_string(),
        "2 enters at rank 2 of 2, and 1 goes, because it had the lowest score, 27."
    );
}

#[test]
fn age_counts_the_successful_challenges_survived() {
    let (hill, verdicts) = run(rules(2, Rule::Score, Distance::One), 4, twins);
    assert!(!verdicts[3].entered());
    assert_eq!(
        hill.members()
            .iter()
            .map(|member| member.age)
            .collect::<Vec<_>>(),
        [2, 0]
    );
}

#[test]
fn a_handshake_earns_nothing_outside_the_papers_preset() {
    let cell = |newer, older| {
        if (newer, older) == (1, 1) {
            Record::new(10, 0, 0)
        } else {
            Record::new(5, 5, 0)
        }
    };
    let (hill, _) = run(
        Rules {
            score_self_fight: false,
            ..rules(5, Rule::Score, Distance::One)
        },
        2,
        cell,
    );
    assert_eq!(
        hill.seats()
            .map(|seat| hill.figures(seat).score)
            .collect::<Vec<_>>(),
        [15, 15]
    );
    assert_eq!(first_distance(&hill), 0.0);
}

#[test]
fn the_recursive_score_weighs_in_the_better_half() {
    // Each beats all the newer ones in every round.
    let ladder = |newer, older| {
        if newer == older {
            Record::new(0, 0, 500)
        } else {
            Record::new(0, 500, 0)
        }
    };
    let unlimited = Rules {
        slots: None,
        score_self_fight: false,
        ..rules(1, Rule::Score, Distance::One)
    };
    let (hill, verdicts) = run(unlimited, 102, ladder);
    assert!(verdicts.iter().all(|verdict| verdict.departures.is_empty()));
    let (flat, against_best) = (300.0 * 81.0 / 101.0, 300.0 * 30.0 / 50.0);
    assert!(
        (hill.figures(seats(&hill)[20]).recursive.unwrap() - (flat + against_best / 2.0) / 1.5)
            .abs()
            < 1e-9
    );
}

#[test]
fn every_preset_is_valid_and_has_names_of_its_own() {
    for preset in corehill_core::hill::PRESETS.iter() {
        preset.rules.check().unwrap();
        for name in preset.aliases.iter().chain([&preset.key]) {
            assert_eq!(Preset::named(name).unwrap().key, preset.key);
        }
    }
}

#[test]
fn a_restored_hill_has_the_distances_that_its_challenges_gave() {
    for seed in 0..20 {
        // Near the most rounds that a cell can have, where floating point would first go wrong.
        let cell = |newer, older| {
            std::iter::repeat_n(random_cell(seed, newer, older), 999).sum::<Record>()
                + Record::new(99_000, 1, 0)
        };
        let (hill, _) = run(rules(8, Rule::Discriminant, Distance::One), 20, cell);
        let seats = seats(&hill);
        let duels = hill.duels().unwrap();
        let mut members = Vec::new();
        for &newer in &seats {
            let records = seats[..=newer.index()]
                .iter()
                .map(|&older| duels.record(newer, older))
                .collect();
            members.push((hill.member(newer).clone(), records));
        }
        assert_eq!(Hill::from_duels(hill.rules().clone(), members), hill);
    }
}
