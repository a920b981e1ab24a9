//! Cuts a typed text into its warriors and commands, and drops the greeting and the farewell.

use std::collections::HashSet;

use corehill_core::redcode::{Directives, Line, Pseudo, Section, Source};

use super::code_or_prose::{Vocabulary, has_keyword, is_pseudo, words};

/// Gives what stands above the first `;redcode` line, and then the text from each such line. A text with no
/// `;redcode` line is one warrior if it has a `;name` line, and otherwise only commands.
pub fn split(text: &Source) -> Vec<Source> {
    let directives = Directives::read(text);
    if directives.key.is_none() {
        return match directives.name {
            Some(_) => vec![without_farewell(&without_greeting(text))],
            None => vec![only_commands(text)],
        };
    }
    let above = Source::of_lines(text.lines().take_while(is_above));
    let marked = text.lines().skip_while(is_above);
    let mut sources = Vec::new();
    let mut warriors;
    if has_code_below_comment(&above) {
        sources.push(without_farewell(&without_greeting(&above)));
        warriors = Source::of_lines(marked).warriors_with_headings();
    } else {
        // The first heading helps to tell whose the later ones are. Its commands hold for the whole message.
        let heading = only_commands(&above);
        warriors = Source::of_lines(heading.lines().chain(marked)).warriors_with_headings();
        warriors[0] = with_only_above(&warriors[0], &["name", "author"]);
        sources.push(heading);
    }
    sources.extend(warriors.iter().map(without_farewell));
    sources
}

fn is_above(line: &Line) -> bool {
    line.section == Section::Above
}

/// Drops all from above a warrior's `;redcode` line but the comments that start with these words.
pub fn with_only_above(warrior: &Source, words: &[&str]) -> Source {
    let is_kept =
        |line: &Line| !is_above(line) || words.iter().any(|word| line.remark(word).is_some());
    Source::of_lines(warrior.lines().filter(is_kept))
}

/// As `;show source` above `dat 0` has. Such comments belong to that code, and must not speak for the next warrior.
fn has_code_below_comment(text: &Source) -> bool {
    text.lines()
        .skip_while(|line| !line.is_comment())
        .any(|line| line.looks_like_instruction())
}

/// Whether a line may speak to the hill, even in the midst of prose.
fn may_be_command(line: &Line) -> bool {
    line.is_comment() || line.password_line().is_some()
}

fn only_commands(text: &Source) -> Source {
    Source::of_lines(text.lines().filter(may_be_command))
}

/// Drops prose such as `Dear keeper,` from above a warrior that has no `;redcode` line.
fn without_greeting(text: &Source) -> Source {
    let lines: Vec<Line> = text.lines().collect();
    let vocabulary = Vocabulary::of(&lines);
    let is_greeting = |line: &Line| !may_be_command(line) && !vocabulary.is_code(line);
    Source::of_lines(lines.iter().copied().skip_while(is_greeting))
}

/// Parts a warrior from each `;kill` and `;show source` that may be meant for another: those below its code, and
/// those above code that has no name, which may be no more than a signature. Another author's name and password
/// below its code go too. Gives the warrior, and then those lines.
pub fn take_doubtful_commands(warrior: &Source) -> (Source, Source) {
    let lines: Vec<Line> = warrior.lines().collect();
    let code_end = match find_end(&lines) {
        Some(end) => end + 1,
        None => count_lines_to_last_code(&lines),
    };
    let has_name = Directives::read(warrior).name.is_some();
    let first_code = lines.iter().position(|line| !line.code().trim().is_empty());
    let has_second_warrior = lines[code_end..].iter().any(Line::looks_like_instruction);
    let (above, below) = lines.split_at(code_end);
    let has_other_author = match (last_author(above), last_author(below)) {
        (Some(own), Some(other)) => own != other,
        _ => false,
    };
    let mut kept = Vec::new();
    let mut doubtful = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_below = index >= code_end && !has_second_warrior;
        let is_above_nameless = !has_name && first_code.is_some_and(|first| index < first);
        let is_doubtful_command = line.is_irrevocable_command() && (is_below || is_above_nameless);
        let is_identity = line.remark("author").is_some() || line.password_line().is_some();
        if is_doubtful_command || (is_below && has_other_author && is_identity) {
            doubtful.push(*line);
            // A blank line keeps the numbers of the other lines, which messages give.
            kept.push("");
        } else {
            kept.push(line.text);
        }
    }
    (Source::new(&kept.join("\n")), Source::of_lines(doubtful))
}

fn last_author(lines: &[Line]) -> Option<String> {
    Directives::read(&Source::of_lines(lines.iter().copied())).author
}

/// Drops prose such as `Cheers, Ann` from below the last line of code. Comments stay, since they may be directives.
fn without_farewell(warrior: &Source) -> Source {
    let lines: Vec<Line> = warrior.lines().collect();
    if let Some(end) = find_end(&lines) {
        return without_prose_after_end(&lines, end);
    }
    let (code, farewell) = lines.split_at(count_lines_to_last_code(&lines));
    let comments = farewell.iter().copied().filter(may_be_command);
    Source::of_lines(code.iter().copied().chain(comments))
}

/// A typed command counts wherever it is typed, so a `;status` below the END moves above it, where the hill reads it.
/// A `;kill` or `;show source` stays for [`take_doubtful_commands`].
fn without_prose_after_end(lines: &[Line], end: usize) -> Source {
    let after_end = &lines[end + 1..];
    // The comments there are a second warrior's. The hill leaves that warrior out, and says so.
    if after_end.iter().any(Line::looks_like_instruction) {
        return Source::of_lines(lines.iter().copied());
    }
    let (commands, comments): (Vec<Line>, Vec<Line>) = after_end
        .iter()
        .copied()
        .filter(may_be_command)
        .partition(|line| line.is_hill_command() && !line.is_irrevocable_command());
    Source::of_lines([&lines[..end], &commands, &[lines[end]], &comments].concat())
}

/// The place of the END line. An `end` above a ROF may be prose in a `for 0` block, and does not count.
fn find_end(lines: &[Line]) -> Option<usize> {
    let last_rof = lines
        .iter()
        .rposition(|line| has_pseudo(line, Pseudo::Rof))
        .unwrap_or(0);
    (last_rof..lines.len()).find(|&at| has_pseudo(&lines[at], Pseudo::End))
}

fn has_pseudo(line: &Line, pseudo: Pseudo) -> bool {
    has_keyword(line) && first_two_words(line).any(|word| is_pseudo(word, pseudo))
}

/// A statement's own word is one of these, since a label may stand before it.
fn first_two_words<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> {
    words(line.code()).take(2)
}

/// For a warrior with no END. A line that only uses a macro, as `bomb` does after `bomb equ dat 0`, is code too.
fn count_lines_to_last_code(lines: &[Line]) -> usize {
    let macros: HashSet<&str> = lines.iter().filter_map(defined_macro).collect();
    let vocabulary = Vocabulary::of(lines);
    let is_code = |line: &Line| {
        line.is_continuation
            || vocabulary.is_code(line)
            || first_two_words(line).any(|word| macros.contains(word))
    };
    let Some(last) = lines.iter().rposition(is_code) else {
        return 0;
    };
    if lines.get(last + 1).is_some_and(starts_inside_operands) {
        last + 2
    } else {
        last + 1
    }
}

/// Gives `step` for `step equ 4`.
fn defined_macro<'a>(line: &Line<'a>) -> Option<&'a str> {
    let equ = words(line.code()).position(|word| is_pseudo(word, Pseudo::Equ))?;
    words(line.code()).take(equ).last()
}

/// As `, <gate` does. It is the rest of an instruction that was cut in two.
fn starts_inside_operands(line: &Line) -> bool {
    line.text
        .starts_with([',', '+', '-', '<', '@', '#', '{', '}'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<String> {
        let sources = split(&Source::new(text));
        sources
            .iter()
            .map(|source| source.text().to_owned())
            .collect()
    }

    fn trimmed(warrior: &str) -> String {
        without_farewell(&Source::new(warrior)).text().to_owned()
    }

    #[test]
    fn a_named_warrior_loses_its_greeting_and_farewell() {
        let text = "Dear keeper,\n;name Imp\nmov 0, 1\nCheers, Ann";
        assert_eq!(texts(text), [";name Imp\nmov 0, 1"]);
    }

    #[test]
    fn a_text_with_no_name_is_only_commands() {
        assert_eq!(texts("Hi\n;status\nmov 0, 1"), [";status"]);
    }

    #[test]
    fn a_name_above_the_first_redcode_line_stays_with_its_warrior() {
        let text = "Hi\n;name Imp\n;kill Old\n;redcode\njmp 0";
        assert_eq!(
            texts(text),
            [";name Imp\n;kill Old", ";name Imp\n;redcode\njmp 0"]
        );
    }

    #[test]
    fn the_first_heading_shows_whose_the_second_is() {
        let text = ";password a\n;redcode\njmp 0\n;password b\n;redcode\ndat 0";
        assert_eq!(
            texts(text),
            [
                ";password a",
                ";redcode\njmp 0",
                ";password b\n;redcode\ndat 0"
            ]
        );
    }

    #[test]
    fn comments_above_code_stay_with_that_code() {
        let text = ";show source\ndat 0\n;redcode\njmp 0";
        assert_eq!(texts(text), [";show source\ndat 0", ";redcode\njmp 0"]);
    }

    fn doubtful_commands(warrior: &str) -> String {
        let (_, commands) = take_doubtful_commands(&Source::new(warrior));
        commands.text().to_owned()
    }

    #[test]
    fn a_show_or_a_kill_is_doubtful_only_below_a_named_warriors_code() {
        let text = ";name Imp\n;kill A\njmp 0\n;show source\n;kill B";
        assert_eq!(doubtful_commands(text), ";show source\n;kill B");
    }

    #[test]
    fn a_kill_above_code_with_no_name_is_doubtful() {
        assert_eq!(doubtful_commands(";redcode\n;kill A\nmov 0, 1"), ";kill A");
    }

    #[test]
    fn a_harmless_command_below_the_end_moves_above_it() {
        assert_eq!(trimmed("jmp 0\nend\nAnn\n;status"), "jmp 0\n;status\nend");
    }

    #[test]
    fn a_second_warrior_below_the_end_keeps_its_commands() {
        let text = "jmp 0\nend\n;show source\ndat 0";
        assert_eq!(trimmed(text), text);
    }

    #[test]
    fn an_end_above_a_rof_ends_nothing() {
        assert_eq!(
            trimmed("for 0\nend\nrof\njmp 0\nAnn"),
            "for 0\nend\nrof\njmp 0"
        );
    }

    #[test]
    fn a_macro_on_the_last_line_is_code() {
        assert_eq!(trimmed("bomb equ dat 0\nbomb\nAnn"), "bomb equ dat 0\nbomb");
    }

    #[test]
    fn the_rest_of_a_cut_instruction_is_code() {
        assert_eq!(trimmed("jmp 0\n, <gate\nAnn"), "jmp 0\n, <gate");
    }
}
