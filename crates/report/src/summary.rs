//! The summary of a hill's turns, as in Astolfi's article.

use corehill_core::hill::{Departure, PushOffRule, Reason, Verdict, WarriorRef};
use itertools::Itertools;

use crate::table::{Column, Row, Table, Value};

/// One turn of a hill.
pub struct SummaryRow<'a> {
    /// The number of the turn, from 1.
    pub turn: u64,
    /// `None` if the turn was not a challenge, and members only left.
    pub verdict: Option<&'a Verdict>,
    /// The warriors that went in the turn.
    pub departures: &'a [Departure],
}

/// A table of who challenged in each turn, at what rank it entered, and who went.
pub fn summary_table<'a>(turns: impl Iterator<Item = SummaryRow<'a>>) -> Table {
    let columns = vec![
        Column::number("turn", "Turn"),
        Column::text("challenger", "Challenger"),
        Column::number("rank", "Rank"),
        Column::prose("went", "Went"),
    ];
    Table {
        title: "Summary".to_owned(),
        columns,
        rows: turns.map(|turn| turn.to_row()).collect(),
    }
}

/// What the summary adds to the name of a warrior that went.
#[derive(Debug, PartialEq)]
enum Note<'a> {
    /// The warrior was not pushed off, but went for this reason.
    Reason(&'static str),
    /// The warrior is the challenger, and this was its nearest.
    Nearest(&'a WarriorRef),
    /// The warrior went because the challenger was its nearest.
    Star,
}

impl SummaryRow<'_> {
    /// Whether the row marks a warrior with a star, which means that it went because the challenger was its nearest.
    pub fn has_star(&self) -> bool {
        self.departures
            .iter()
            .any(|departure| note_on(departure, self.challenger()) == Some(Note::Star))
    }

    fn challenger(&self) -> Option<&WarriorRef> {
        self.verdict.map(|verdict| &verdict.challenger)
    }

    fn to_row(&self) -> Row {
        let challenger = self.challenger();
        let rank = match self.verdict {
            Some(verdict) if verdict.entered() => Value::from(verdict.rank),
            _ => Value::Empty,
        };
        let went = self
            .departures
            .iter()
            .map(|departure| describe(departure, challenger))
            .join(", ");
        Row::from(vec![
            Value::Count(self.turn),
            challenger.cloned().map_or(Value::Empty, Value::Warrior),
            rank,
            Value::Text(went),
        ])
    }
}

/// For example `Imp`, `Imp [aged]`, `Imp (Dwarf)` or `Imp *`.
fn describe(departure: &Departure, challenger: Option<&WarriorRef>) -> String {
    let name = &departure.warrior.name;
    match note_on(departure, challenger) {
        Some(Note::Reason(reason)) => format!("{name} [{reason}]"),
        Some(Note::Nearest(nearest)) => format!("{name} ({})", nearest.name),
        Some(Note::Star) => format!("{name} *"),
        None => name.clone(),
    }
}

fn note_on<'a>(departure: &'a Departure, challenger: Option<&WarriorRef>) -> Option<Note<'a>> {
    let Reason::PushedOff { rule, nearest, .. } = &departure.reason else {
        return Some(Note::Reason((&departure.reason).into()));
    };
    let nearest = &nearest.as_ref()?.warrior;
    let challenger = challenger?;
    if departure.warrior == *challenger {
        Some(Note::Nearest(nearest))
    } else if nearest == challenger && *rule != PushOffRule::Score {
        Some(Note::Star)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use corehill_core::hill::Neighbour;

    use super::*;
    use crate::test_hills::warrior;

    /// Warrior 1 is pushed off, and warrior 2 is its nearest.
    fn pushed_off_by(rule: PushOffRule) -> Departure {
        let nearest = Neighbour {
            warrior: warrior(2),
            distance: 1.0,
            score: 0,
        };
        Departure {
            warrior: warrior(1),
            age: 0,
            reason: Reason::PushedOff {
                rule,
                score: 0,
                nearest: Some(nearest),
            },
        }
    }

    #[test]
    fn a_member_whose_nearest_was_the_challenger_has_a_star() {
        let departure = pushed_off_by(PushOffRule::Discriminant);
        assert_eq!(describe(&departure, Some(&warrior(2))), "1 *");
        assert_eq!(describe(&departure, Some(&warrior(3))), "1");
    }

    #[test]
    fn the_score_rule_gives_no_stars() {
        let departure = pushed_off_by(PushOffRule::Score);
        assert_eq!(describe(&departure, Some(&warrior(2))), "1");
    }

    #[test]
    fn a_failed_challenger_is_shown_with_its_nearest() {
        let departure = pushed_off_by(PushOffRule::Discriminant);
        assert_eq!(describe(&departure, Some(&warrior(1))), "1 (2)");
    }
}
