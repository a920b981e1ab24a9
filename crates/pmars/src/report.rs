//! Results and diagnostics in pMARS's words, which scripts parse.

use corehill_core::mars::Tally;
use corehill_core::redcode::{Diagnostics, Severity, Source, Warrior};

fn counts(tally: &Tally, warrior: usize) -> String {
    let survived = tally
        .survived(warrior)
        .iter()
        .map(|rounds| format!("{rounds} "));
    survived
        .chain([tally.losses(warrior).to_string()])
        .collect()
}

/// The results under `-k`.
pub fn koth(tally: &Tally, points: &[i64]) -> String {
    let line = |warrior| match points.len() {
        2 => format!("{} {}\n", tally.wins(warrior), tally.ties(warrior)),
        _ => format!(
            "{} {}\n",
            tally.score(warrior, points),
            counts(tally, warrior)
        ),
    };
    (0..points.len()).map(line).collect()
}

pub fn plain(tally: &Tally, points: &[i64], warriors: &[Warrior], by_score: bool) -> String {
    let mut order: Vec<usize> = (0..warriors.len()).collect();
    if by_score {
        order.sort_by_key(|&warrior| std::cmp::Reverse(tally.score(warrior, points)));
    }
    let mut text = String::new();
    for &warrior in &order {
        let Warrior { name, author, .. } = &warriors[warrior];
        text += &format!(
            "{name} by {author} scores {}\n",
            tally.score(warrior, points)
        );
        if warriors.len() > 2 {
            text += &format!("  Results: {}\n", counts(tally, warrior));
        }
    }
    if let [first, _] = order[..] {
        text += &format!(
            "Results: {} {} {}\n",
            tally.wins(first),
            tally.losses(first),
            tally.ties(first)
        );
    }
    text
}

pub fn diagnostics(diagnostics: &Diagnostics, source: &Source) -> String {
    let mut text = String::new();
    for diagnostic in &diagnostics.0 {
        text += &diagnostic.severity.to_string();
        text += &match diagnostic.place {
            None => ":\n        ".to_owned(),
            Some(place) => {
                let line = source
                    .text()
                    .lines()
                    .nth(place.line - 1)
                    .unwrap_or_default();
                let used = diagnostic
                    .used_at
                    .map(|used| format!(", as used in line {}", used.line))
                    .unwrap_or_default();
                format!(
                    " in line {}: '{line:.255}'\n        Column {}{used}: ",
                    place.line, place.column
                )
            }
        };
        text += &format!("{}. {}\n", diagnostic.message, diagnostic.help);
    }
    for (severity, noun) in [(Severity::Error, "errors"), (Severity::Warning, "warnings")] {
        let count = diagnostics
            .0
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity)
            .count();
        if count > 0 {
            text += &format!("Number of {noun}: {count}\n");
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}
