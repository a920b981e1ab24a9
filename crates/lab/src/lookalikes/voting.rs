//! Names a warrior's strategy from those of its lookalikes.

use std::collections::BTreeMap;

use super::index::Match;

// Below either threshold, the winner is wrong too often to be named. `benches/lab.py strategies` measures how often.
const MIN_LIKENESS: f64 = 0.6;
const MIN_SHARE_OF_VOTE: f64 = 0.8;

/// The label that wins a vote among the matches, and its share of the vote.
///
/// `None` unless that label has four fifths of the vote, and a match that is at least 60% alike.
pub fn vote<'a, T>(
    matches: &[Match<'a, T>],
    label: impl Fn(&'a T) -> Option<&'a str>,
) -> Option<(&'a str, f64)> {
    let mut votes = BTreeMap::<&str, f64>::new();
    for found in matches {
        if let Some(label) = label(found.warrior) {
            *votes.entry(label).or_default() += weight(found.likeness);
        }
    }
    let total: f64 = votes.values().sum();
    let (winner, winner_votes) = votes.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    let share = winner_votes / total;
    let has_close_match = matches
        .iter()
        .any(|found| label(found.warrior) == Some(winner) && found.likeness >= MIN_LIKENESS);
    (has_close_match && share >= MIN_SHARE_OF_VOTE).then_some((winner, share))
}

/// A close match counts for much more than a fair one.
fn weight(likeness: f64) -> f64 {
    likeness.powi(4)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winner(likenesses: &[(&'static str, f64)]) -> Option<String> {
        let matches: Vec<_> = likenesses
            .iter()
            .map(|(warrior, likeness)| Match {
                warrior,
                likeness: *likeness,
            })
            .collect();
        let (label, _) = vote(&matches, |label| Some(*label))?;
        Some(label.to_owned())
    }

    #[test]
    fn one_close_match_outvotes_two_fair_ones() {
        let winner = winner(&[("paper", 0.9), ("stone", 0.5), ("stone", 0.5)]);
        assert_eq!(winner.as_deref(), Some("paper"));
    }

    #[test]
    fn a_split_vote_has_no_winner() {
        assert_eq!(winner(&[("paper", 0.9), ("stone", 0.8)]), None);
    }

    #[test]
    fn distant_matches_have_no_winner() {
        assert_eq!(winner(&[("paper", 0.5)]), None);
    }
}
