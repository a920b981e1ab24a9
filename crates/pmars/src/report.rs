//! The results of a fight in pMARS's words, which scripts parse.

use std::cmp::Reverse;

use corehill_core::mars::Tally;
use corehill_core::redcode::Warrior;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq)]
pub enum ReportFormat {
    /// A sentence for each warrior, in the order of the command line.
    Plain,
    /// `-o`: the same, from the best score.
    Sorted,
    /// `-k`: bare numbers.
    Koth,
}

/// How to print the results of one fight.
pub struct Report<'a> {
    pub format: ReportFormat,
    pub warriors: &'a [Warrior],
    /// The points for a round, for each number of survivors from 1.
    pub points: &'a [i64],
}

impl Report<'_> {
    pub fn render(&self, tally: &Tally) -> String {
        let mut order: Vec<usize> = (0..self.warriors.len()).collect();
        if self.format == ReportFormat::Sorted {
            order.sort_by_key(|&warrior| Reverse(tally.score(warrior, self.points)));
        }
        match self.format {
            ReportFormat::Plain | ReportFormat::Sorted => self.sentences(tally, &order),
            ReportFormat::Koth => order
                .iter()
                .map(|&warrior| self.koth_line(tally, warrior))
                .collect(),
        }
    }

    fn sentences(&self, tally: &Tally, order: &[usize]) -> String {
        let mut text = String::new();
        for &warrior in order {
            let Warrior { name, author, .. } = &self.warriors[warrior];
            let score = tally.score(warrior, self.points);
            text += &format!("{name} by {author} scores {score}\n");
            if self.warriors.len() > 2 {
                text += &format!("  Results: {}\n", round_counts(tally, warrior));
            }
        }
        if let [first, _second] = *order {
            let wins = tally.wins(first);
            let losses = tally.losses(first);
            let ties = tally.ties(first);
            text += &format!("Results: {wins} {losses} {ties}\n");
        }
        text
    }

    fn koth_line(&self, tally: &Tally, warrior: usize) -> String {
        if self.warriors.len() == 2 {
            return format!("{} {}\n", tally.wins(warrior), tally.ties(warrior));
        }
        let score = tally.score(warrior, self.points);
        format!("{score} {}\n", round_counts(tally, warrior))
    }
}

/// The rounds that a warrior survived alone, as one of two and so on, and last the rounds in which it died.
fn round_counts(tally: &Tally, warrior: usize) -> String {
    let survived = tally.survived(warrior).iter().join(" ");
    format!("{survived} {}", tally.losses(warrior))
}
