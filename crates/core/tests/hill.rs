//! The rules of a hill, on results that are made up and not fought.
//!
//! Warriors are known here by their numbers, from 0 in order of arrival.

use std::cmp::Reverse;
use std::sync::Arc;

use corehill_core::hill::{
    ChallengeResults, Distance, Entrant, Figures, Hill, Preset, PushOffRule, Record, Rules, Seat,
    Verdict, WarriorNumber, WarriorRef,
};
use corehill_core::redcode::Code;
use strum::VariantArray;
use uuid::Uuid;

/// Gives the record of a newer warrior against an older one, or against itself.
type Results<'a> = &'a dyn Fn(usize, usize) -> Record;

/// The rules of Astolfi's article, which score the self-fight, with other slots and another rule.
fn rules(slots: usize, rule: PushOffRule) -> Rules {
    Rules {
        slots: Some(slots),
        rule,
        ..Preset::named("diversity").unwrap().rules.clone()
    }
}

fn entrant(number: usize) -> Arc<Entrant> {
    Arc::new(Entrant {
        number: WarriorNumber(number as i64),
        warrior: WarriorRef {
            id: Uuid::from_u128(number as u128),
            name: number.to_string(),
            author: "Test".into(),
        },
        owner: None,
        code: Code::default(),
        seed: 0,
    })
}

fn challenge(hill: &mut Hill, challenger: usize, results: Results) -> Verdict {
    let mut opponents = member_numbers(hill);
    opponents.push(challenger);
    let records = opponents
        .iter()
        .map(|&opponent| results(challenger, opponent))
        .collect();
    hill.judge_challenge(entrant(challenger), ChallengeResults::Duels(records))
}

/// A new hill, after so many challenges.
fn hill_after(challenges: usize, rules: Rules, results: Results) -> Hill {
    let mut hill = Hill::new(Arc::new(rules));
    for challenger in 0..challenges {
        challenge(&mut hill, challenger, results);
    }
    hill
}

fn member_numbers(hill: &Hill) -> Vec<usize> {
    hill.members()
        .iter()
        .map(|member| member.entrant.number.0 as usize)
        .collect()
}

fn seat_of(hill: &Hill, number: usize) -> Seat {
    hill.find(entrant(number).warrior.id).unwrap()
}

fn figures_of(hill: &Hill, number: usize) -> &Figures {
    hill.figures(seat_of(hill, number))
}

fn distance_between(hill: &Hill, a: usize, b: usize) -> f64 {
    let duels = hill.duels().unwrap();
    duels.distance(seat_of(hill, a), seat_of(hill, b), Distance::One)
}

/// A record of only two rounds, so that equal figures are common.
fn random_record(seed: u64, newer: usize, older: usize) -> Record {
    let mut rng = fastrand::Rng::with_seed((seed << 32) | ((newer as u64) << 16) | older as u64);
    let wins = rng.u32(0..=1);
    let losses = if newer == older {
        wins
    } else {
        rng.u32(0..=2 - wins)
    };
    Record::new(wins, losses, 2 - wins - losses)
}

/// The rules written in the plainest way, with every figure worked out anew from all the results.
struct PlainHill<'a> {
    rules: &'a Rules,
    results: Results<'a>,
    members: Vec<usize>,
}

impl PlainHill<'_> {
    /// Gives the warrior that is pushed off.
    fn challenge(&mut self, challenger: usize) -> Option<usize> {
        self.members.push(challenger);
        if self.members.len() <= self.rules.slots.unwrap() {
            return None;
        }
        let members = self.members.iter().copied();
        let loser = members.min_by_key(|&member| {
            (
                self.safety(member, challenger),
                self.score(member),
                Reverse(member),
            )
        })?;
        self.members.retain(|&member| member != loser);
        Some(loser)
    }

    /// The rule pushes off the member for which this is lowest.
    fn safety(&self, member: usize, challenger: usize) -> u64 {
        let to_nearest = self.squared_distance(member, self.nearest(member));
        match self.rules.rule {
            PushOffRule::Score => 0,
            PushOffRule::Nearest => {
                u64::from(member != challenger && member != self.nearest(challenger))
            }
            PushOffRule::ClosestPair => to_nearest,
            PushOffRule::Discriminant => self.score(member).pow(2) * to_nearest,
        }
    }

    fn record(&self, member: usize, opponent: usize) -> Record {
        if member < opponent {
            (self.results)(opponent, member).mirrored()
        } else {
            (self.results)(member, opponent)
        }
    }

    fn score(&self, member: usize) -> u64 {
        self.members
            .iter()
            .map(|&opponent| self.record(member, opponent).score())
            .sum()
    }

    fn squared_distance(&self, a: usize, b: usize) -> u64 {
        let mut sum = 0;
        for &opponent in &self.members {
            let of_a = self.record(a, opponent);
            let of_b = self.record(b, opponent);
            sum += of_a.wins.abs_diff(of_b.wins).pow(2);
            sum += of_a.losses.abs_diff(of_b.losses).pow(2);
            if self.rules.distance == Distance::One {
                sum += of_a.ties.abs_diff(of_b.ties).pow(2);
            }
        }
        sum.into()
    }

    fn nearest(&self, member: usize) -> usize {
        let others = self
            .members
            .iter()
            .copied()
            .filter(|&other| other != member);
        others
            .min_by_key(|&other| (self.squared_distance(member, other), other))
            .unwrap()
    }
}

fn assert_agrees_with_plain_hill(rules: &Rules, seed: u64) {
    let results = |newer, older| random_record(seed, newer, older);
    let mut hill = Hill::new(Arc::new(rules.clone()));
    let mut plain = PlainHill {
        rules,
        results: &results,
        members: Vec::new(),
    };
    let case = format!("{}, distance {}, seed {seed}", rules.rule, rules.distance);
    for challenger in 0..20 {
        let verdict = challenge(&mut hill, challenger, &results);
        let loser = verdict
            .pushed_off()
            .map(|departure| departure.warrior.id.as_u128() as usize);
        assert_eq!(loser, plain.challenge(challenger), "{case}");
    }
    assert_eq!(member_numbers(&hill), plain.members, "{case}");
}

#[test]
fn every_rule_agrees_with_its_plain_definition() {
    for seed in 0..40 {
        let slots = 1 + seed as usize % 6;
        for &rule in PushOffRule::VARIANTS {
            for distance in Distance::BOTH {
                let rules = Rules {
                    distance,
                    ..rules(slots, rule)
                };
                assert_agrees_with_plain_hill(&rules, seed);
            }
        }
    }
}

/// Warrior 0 beats 1, 2 is a copy of 0, and 3 loses to all.
fn with_a_copy(newer: usize, older: usize) -> Record {
    match (newer, older) {
        (1, 0) => Record::new(2, 8, 0),
        (2, 1) => Record::new(8, 2, 0),
        (3, 0..3) => Record::new(0, 10, 0),
        _ => Record::new(5, 5, 0),
    }
}

#[test]
fn a_copy_fails_on_a_diversity_hill() {
    let mut hill = hill_after(2, rules(2, PushOffRule::Discriminant), &with_a_copy);
    assert_eq!(
        challenge(&mut hill, 2, &with_a_copy).to_string(),
        "2 does not enter, because it had the lowest discriminant, 0: a score of 54 times a distance of 0.00 from 0."
    );
}

#[test]
fn a_copy_enters_a_classic_hill() {
    let mut hill = hill_after(2, rules(2, PushOffRule::Score), &with_a_copy);
    assert_eq!(
        challenge(&mut hill, 2, &with_a_copy).to_string(),
        "2 enters at rank 2 of 2, and 1 goes, because it had the lowest score, 27."
    );
}

#[test]
fn a_failed_challenger_leaves_no_trace_in_the_figures() {
    let hill = hill_after(3, rules(2, PushOffRule::Discriminant), &with_a_copy);
    assert_eq!(distance_between(&hill, 0, 1), 6.0);
    assert_eq!(
        figures_of(&hill, 0).discriminant(Distance::One),
        Some(39.0 * 6.0)
    );
}

#[test]
fn age_counts_the_successful_challenges_survived() {
    let mut hill = hill_after(3, rules(2, PushOffRule::Score), &with_a_copy);
    assert!(!challenge(&mut hill, 3, &with_a_copy).entered());
    let ages: Vec<u64> = hill.members().iter().map(|member| member.age).collect();
    assert_eq!(ages, [2, 0]);
}

/// Warrior 1 has a handshake: it recognises a copy of itself, and one of the two gives up.
fn with_a_handshake(newer: usize, older: usize) -> Record {
    match (newer, older) {
        (1, 1) => Record::new(10, 0, 0),
        _ => Record::new(5, 5, 0),
    }
}

#[test]
fn a_handshake_earns_nothing_where_the_self_fight_is_not_scored() {
    let rules = Rules {
        score_self_fight: false,
        ..rules(5, PushOffRule::Score)
    };
    let hill = hill_after(2, rules, &with_a_handshake);
    assert_eq!(figures_of(&hill, 0).score, 15);
    assert_eq!(figures_of(&hill, 1).score, 15);
    assert_eq!(distance_between(&hill, 0, 1), 0.0);
}

fn older_always_wins(newer: usize, older: usize) -> Record {
    if newer == older {
        Record::new(0, 0, 500)
    } else {
        Record::new(0, 500, 0)
    }
}

fn unlimited_rules() -> Rules {
    Rules {
        slots: None,
        score_self_fight: false,
        ..rules(1, PushOffRule::Score)
    }
}

#[test]
fn nobody_leaves_an_unlimited_hill() {
    let mut hill = Hill::new(Arc::new(unlimited_rules()));
    for challenger in 0..102 {
        let verdict = challenge(&mut hill, challenger, &older_always_wins);
        assert_eq!(verdict.departures, []);
    }
}

#[test]
fn the_recursive_score_weighs_in_the_better_half() {
    let hill = hill_after(102, unlimited_rules(), &older_always_wins);
    // Warrior 20 beats 81 of the 101 others, and 30 of the 50 others in the better half.
    let against_all = 300.0 * 81.0 / 101.0;
    let against_better_half = 300.0 * 30.0 / 50.0;
    let wanted = (against_all + against_better_half / 2.0) / 1.5;
    let score = figures_of(&hill, 20).recursive.unwrap();
    assert!((score - wanted).abs() < 1e-9, "{score} is not {wanted}");
}

/// Has nearly the most rounds that a pairing can have, where floating point would first go wrong.
fn large_random_record(seed: u64, newer: usize, older: usize) -> Record {
    let small = random_record(seed, newer, older);
    Record::new(
        999 * small.wins + 99_000,
        999 * small.losses + 1,
        999 * small.ties,
    )
}

/// Makes a hill again from its records, as a server does when it starts.
fn restore(hill: &Hill) -> Hill {
    let duels = hill.duels().unwrap();
    let mut members = Vec::new();
    for newer in hill.seats() {
        let opponents = hill.seats().filter(|&older| older <= newer);
        let records = opponents.map(|older| duels.record(newer, older)).collect();
        members.push((hill.member(newer).clone(), records));
    }
    Hill::from_duels(hill.rules().clone(), members)
}

#[test]
fn a_restored_hill_has_the_distances_that_its_challenges_gave() {
    for seed in 0..20 {
        let results = |newer, older| large_random_record(seed, newer, older);
        let hill = hill_after(20, rules(8, PushOffRule::Discriminant), &results);
        assert_eq!(restore(&hill), hill, "seed {seed}");
    }
}
