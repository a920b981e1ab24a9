//! The warriors in what a person has typed, without the greeting, the signature and the mail being answered.

use std::collections::HashSet;

use super::prose::{Names, has_keyword, words};
use super::signature::Signature;
use corehill_core::redcode::{Directives, Keyword, Line, Pseudo, Section, Source};

fn is(word: &str, pseudo: Pseudo) -> bool {
    Keyword::of(word) == Some(Keyword::Pseudo(pseudo))
}

/// "From", as Outlook heads the mail being answered in its commonest languages.
const FROM: [&str; 13] = [
    "From",
    "Von",
    "De",
    "Van",
    "Da",
    "Fra",
    "Från",
    "Od",
    "От",
    "Lähettäjä",
    "发件人",
    "差出人",
    "보낸 사람",
];

/// Outlook puts the mail being answered below, unquoted, under a line or a block of headers.
fn starts_history(lines: &[&str]) -> bool {
    let header = |at: usize| {
        let (name, value) = lines.get(at)?.split_once([':', '：'])?;
        let is_label = words(value)
            .next()
            .is_some_and(|word| Keyword::of(word).is_some());
        Some(name.trim_matches([' ', '*'])).filter(|name| {
            name.chars().all(|c| c.is_alphabetic() || " -".contains(c)) && (at > 0 || !is_label)
        })
    };
    let is_rule = lines[0].starts_with("-----") || lines[0].starts_with("_____");
    let is_from = header(0).is_some_and(|name| FROM.contains(&name));
    (is_rule || is_from) && header(1).is_some() && header(2).is_some()
        || is_from && header(1) == Some("Sent")
}

/// Only what the writer wrote this time.
pub fn own_text(typed: &Source) -> (Source, Signature) {
    let mut lines: Vec<Line> = typed
        .lines()
        .filter(|line| !line.text.starts_with('>'))
        .collect();
    let texts: Vec<&str> = lines.iter().map(|line| line.text).collect();
    if let Some(history) = (0..texts.len()).find(|&at| starts_history(&texts[at..])) {
        lines.truncate(history);
    }
    // A `-- ` in a comment block, or above a warrior, starts no signature.
    let is_needed = |line: &Line| is(line.text.trim(), Pseudo::Rof) || line.is_marker();
    let from = lines.iter().rposition(is_needed).unwrap_or(0);
    let start = (from..lines.len()).find(|&at| lines[at].text.trim_end() == "--");
    let signature = lines.split_off(start.unwrap_or(lines.len()));
    (Source::of_lines(lines), Signature::read(&signature))
}

/// A line that may speak to the hill, even in the midst of prose.
fn may_be_command(line: &Line) -> bool {
    line.is_comment() || line.secret().is_some()
}

fn has_verb(line: &Line, verb: Pseudo) -> bool {
    has_keyword(line) && words(line.code()).take(2).any(|word| is(word, verb))
}

/// The place of the END line. One above a ROF may be prose in a loop of no turns.
fn find_end(lines: &[Line]) -> Option<usize> {
    let after_loops = lines
        .iter()
        .rposition(|line| has_verb(line, Pseudo::Rof))
        .unwrap_or(0);
    (after_loops..lines.len()).find(|&at| has_verb(&lines[at], Pseudo::End))
}

/// The name that an EQU line defines.
fn name_defined<'a>(line: &Line<'a>) -> Option<&'a str> {
    let equ = words(line.code()).position(|word| is(word, Pseudo::Equ))?;
    words(line.code()).take(equ).last()
}

/// How many lines there are up to the last of code, in a warrior with no END.
fn count_code_lines(lines: &[Line]) -> usize {
    let macros: HashSet<&str> = lines.iter().filter_map(name_defined).collect();
    let uses_macro = |line: &Line| words(line.code()).take(2).any(|word| macros.contains(word));
    let names = Names::of(lines);
    let Some(last) = lines
        .iter()
        .rposition(|line| line.is_continuation || names.is_code(line) || uses_macro(line))
    else {
        return 0;
    };
    // What follows a line that was cut off in its operands is the rest of that line.
    let is_cut_off = lines.get(last + 1).is_some_and(|next| {
        next.text
            .starts_with([',', '+', '-', '<', '@', '#', '{', '}'])
    });
    last + 1 + usize::from(is_cut_off)
}

/// Drops the prose after the last line of code. Comments stay, since they may be directives.
fn without_farewell(source: &Source) -> Source {
    let lines: Vec<Line> = source.lines().collect();
    let Some(end) = find_end(&lines) else {
        let (code, farewell) = lines.split_at(count_code_lines(&lines));
        return Source::of_lines(
            code.iter()
                .copied()
                .chain(farewell.iter().copied().filter(may_be_command)),
        );
    };
    let after_end = &lines[end + 1..];
    // The comments there are a second warrior's. The hill leaves it out, and says so.
    if after_end.iter().any(Line::looks_like_instruction) {
        return source.clone();
    }
    // A typed command counts wherever it is typed, so it moves to where the assembler reads.
    let (commands, comments): (Vec<Line>, Vec<Line>) = after_end
        .iter()
        .copied()
        .filter(may_be_command)
        .partition(Line::is_hill_command);
    Source::of_lines([&lines[..end], &commands, &[lines[end]], &comments].concat())
}

/// The warrior, and any `;show source` below its code. That may be meant for the next one, so it stands on its own.
fn split_off_closing_show(source: &Source) -> [Source; 2] {
    let lines: Vec<Line> = source.lines().collect();
    let code_lines = find_end(&lines).map_or_else(|| count_code_lines(&lines), |end| end + 1);
    let is_closing_show =
        |line: &Line| code_lines > 0 && line.number > code_lines && line.shows_source();
    let (shows, rest): (Vec<Line>, Vec<Line>) = lines.into_iter().partition(is_closing_show);
    [
        Source::of_lines(rest),
        Source::of_lines(shows.into_iter().take(1)),
    ]
}

pub fn has_code(source: &Source) -> bool {
    let lines: Vec<Line> = source.lines().collect();
    let names = Names::of(&lines);
    lines.iter().any(|line| names.is_code(line))
}

/// Whether a text has what nobody would write but as Redcode. One line such as "Add me" is not enough.
pub fn has_instruction(text: &Source) -> bool {
    let instructions: Vec<Line> = text
        .lines()
        .filter(|line| line.looks_like_instruction())
        .collect();
    let has_operands = |line: &Line| {
        line.code()
            .trim_end()
            .ends_with(|c: char| c.is_ascii_digit())
            || line.code().contains(',')
    };
    instructions.len() > 1 || instructions.iter().any(has_operands)
}

/// For a warrior with no `;redcode` line.
fn without_greeting(text: &Source) -> Source {
    let lines: Vec<Line> = text.lines().collect();
    let names = Names::of(&lines);
    let is_greeting = |line: &Line| !may_be_command(line) && !names.is_code(line);
    Source::of_lines(lines.iter().copied().skip_while(is_greeting))
}

fn commands_in(text: &Source) -> Source {
    Source::of_lines(text.lines().filter(may_be_command))
}

/// A warrior without its farewell; and if another follows, any `;show source` below its code.
fn warrior_segments(warrior: &Source, is_followed: bool) -> Vec<Source> {
    if !is_followed {
        return vec![without_farewell(warrior)];
    }
    let [warrior, show] = split_off_closing_show(warrior);
    let mut segments = vec![without_farewell(&warrior)];
    segments.extend(Some(show).filter(|show| !show.text().is_empty()));
    segments
}

/// What stands above the first `;redcode` line, and then each warrior from its own. With no such line, the text is
/// one warrior if it has a `;name` line, and otherwise only commands. `has_files` says that other warriors are attached.
pub fn segments(own: &Source, has_files: bool) -> Vec<Source> {
    let directives = Directives::read(own);
    if directives.key.is_none() {
        return match directives.name {
            Some(_) => warrior_segments(&without_greeting(own), has_files),
            None => vec![commands_in(own)],
        };
    }
    let above = Source::of_lines(
        own.lines()
            .take_while(|line| line.section == Section::Above),
    );
    let marked = Source::of_lines(
        own.lines()
            .skip_while(|line| line.section == Section::Above),
    );
    // Comments with code below them are that code's, and must not speak for the warrior after it.
    let is_warrior = above
        .lines()
        .skip_while(|line| !line.is_comment())
        .any(|line| line.looks_like_instruction());
    let mut segments = if is_warrior {
        warrior_segments(&without_greeting(&above), true)
    } else {
        vec![commands_in(&above)]
    };
    let warriors = marked.warriors_with_headings();
    for (warrior, number) in warriors.iter().zip(1..) {
        segments.extend(warrior_segments(
            warrior,
            number < warriors.len() || has_files,
        ));
    }
    segments
}
