//! The warriors in what a person has typed, without the greeting, the signature and the mail being answered.

use std::collections::HashSet;

use crate::redcode::{Directives, Keyword, Pseudo, Source, is_word_part};

pub fn code_part(line: &str) -> &str {
    line.split(';').next().unwrap_or_default()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word_part(c)).filter(|word| !word.is_empty())
}

fn is(word: &str, pseudo: Pseudo) -> bool {
    Keyword::of(word) == Some(Keyword::Pseudo(pseudo))
}

/// Whether a line is meant as Redcode, even if it is mistyped. In doubt it is: an error is better than a lost line.
pub fn is_code(line: &str) -> bool {
    let pieces: Vec<&str> = code_part(line).split_whitespace().collect();
    let head = |piece| words(piece).next().unwrap_or_default();
    // FOR is left out: it is common in prose, and a real one has its ROF further down.
    let is_verb = |piece| Keyword::of(head(piece)).is_some() && !is(head(piece), Pseudo::For);
    let is_operands = |pieces: &[&str]| {
        let adjoin = |pair: &[&str]| pair[0].ends_with(char::is_alphabetic) && pair[1].starts_with(char::is_alphabetic);
        !pieces.windows(2).any(adjoin)
    };
    let is_mistyped = |at: usize| {
        let operands = pieces[at + 1..].concat();
        let is_telephone = operands.len() > 4 && !operands.contains(|c: char| c.is_alphabetic() || c == ',');
        let has_sign = operands.trim_end_matches(',').contains(',')
            || operands.starts_with(['#', '$', '@', '*', '{', '}', '-'])
            || operands.starts_with(|c: char| c.is_ascii_digit()) && !is_telephone;
        let name = pieces[at].split('.').next().unwrap_or_default();
        name.len() == 3 && name.chars().all(char::is_alphabetic) && has_sign && is_operands(&pieces[at + 1..])
    };
    let starts_at = |at: usize| is_verb(pieces[at]) && (at == 0 || is_operands(&pieces[at + 1..])) || is_mistyped(at);
    (0..pieces.len().min(3)).any(starts_at)
}

/// "From", as Outlook heads the mail being answered in its commonest languages.
const FROM: [&str; 13] =
    ["From", "Von", "De", "Van", "Da", "Fra", "Från", "Od", "От", "Lähettäjä", "发件人", "差出人", "보낸 사람"];

/// Outlook puts the mail being answered below, unquoted, under a line or a block of headers.
fn starts_history(lines: &[&str]) -> bool {
    let header = |at: usize| {
        let (name, value) = lines.get(at)?.split_once([':', '：'])?;
        let is_label = words(value).next().is_some_and(|word| Keyword::of(word).is_some());
        Some(name.trim_matches([' ', '*']))
            .filter(|name| name.chars().all(|c| c.is_alphabetic() || " -".contains(c)) && (at > 0 || !is_label))
    };
    let is_rule = lines[0].starts_with("-----") || lines[0].starts_with("_____");
    let is_from = header(0).is_some_and(|name| FROM.contains(&name));
    (is_rule || is_from) && header(1).is_some() && header(2).is_some() || is_from && header(1) == Some("Sent")
}

/// Only what the writer wrote this time.
fn own_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('>')).collect();
    lines.truncate((0..lines.len()).find(|&at| starts_history(&lines[at..])).unwrap_or(lines.len()));
    // A `-- ` in a comment block, or above a warrior, starts no signature.
    let is_needed = |line: &&str| is(line.trim(), Pseudo::Rof) || Directives::read(&Source::new(line)).key.is_some();
    let from = lines.iter().rposition(is_needed).unwrap_or(0);
    lines.truncate((from..lines.len()).find(|&at| lines[at].trim_end() == "--").unwrap_or(lines.len()));
    lines
}

/// Drops the prose after the last line of code. Comments stay, since they may be directives.
fn without_farewell(source: &Source) -> Source {
    let lines: Vec<&str> = source.text().lines().collect();
    let name_defined = |line| {
        words(code_part(line))
            .take_while(|word| !is(word, Pseudo::Equ))
            .last()
            .filter(|_| words(line).any(|word| is(word, Pseudo::Equ)))
    };
    let macros: HashSet<&str> = lines.iter().copied().filter_map(name_defined).collect();
    let is_kept = |at: usize| {
        let is_continued = at > 0 && lines[at - 1].ends_with('\\');
        is_continued || is_code(lines[at]) || words(code_part(lines[at])).take(2).any(|word| macros.contains(word))
    };
    // An END above a ROF may be prose in a loop of no turns.
    let has = |at: usize, verb| is_code(lines[at]) && words(code_part(lines[at])).take(2).any(|word| is(word, verb));
    let after_loops = (0..lines.len()).rfind(|&at| has(at, Pseudo::Rof)).unwrap_or(0);
    let last = (after_loops..lines.len()).find(|&at| has(at, Pseudo::End));
    let end = last.or_else(|| (0..lines.len()).rfind(|&at| is_kept(at))).map_or(0, |last| last + 1);
    // What follows a line that was cut off in its operands is the rest of that line.
    let end = end
        + usize::from(end > 0 && end < lines.len() && lines[end].starts_with([',', '+', '-', '<', '@', '#', '{', '}']));
    let comments = lines[end..].iter().filter(|line| line.trim_start().starts_with(';'));
    Source::new(&lines[..end].iter().chain(comments).flat_map(|line| [line, "\n"]).collect::<String>())
}

pub fn has_code(source: &Source) -> bool {
    source.text().lines().any(is_code)
}

/// The commands above the first `;redcode` line, and then each warrior from its own. With no such line, the text is
/// one warrior if it has a `;name` line and code.
pub fn segments(typed: &Source) -> Vec<Source> {
    let own = Source::new(&own_lines(typed.text()).join("\n"));
    let (directives, warriors) = (Directives::read(&own), own.warriors());
    let above = &own.text()[..own.text().len() - warriors.iter().map(|warrior| warrior.text().len()).sum::<usize>()];
    let comments = |text: &str| {
        Source::new(&text.lines().filter(|line| line.trim_start().starts_with(';')).collect::<Vec<_>>().join("\n"))
    };
    match directives {
        Directives { key: Some(_), .. } => {
            [comments(above)].into_iter().chain(warriors.iter().map(without_farewell)).collect()
        }
        Directives { name: Some(_), .. } => {
            let greeting =
                own.text().lines().take_while(|line| !line.trim_start().starts_with(';') && !is_code(line)).count();
            vec![without_farewell(&Source::new(&own.text().lines().skip(greeting).collect::<Vec<_>>().join("\n")))]
        }
        _ => vec![comments(own.text())],
    }
}
