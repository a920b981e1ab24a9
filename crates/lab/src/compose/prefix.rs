//! Puts a prefix before each name in a source, so that the names of two roles cannot clash.

use corehill_core::redcode::{Keyword, Line, Pseudo, Section, Settings, Target, is_word_part};

/// A word, which may be empty, and the character that ends it.
struct Token<'a> {
    text: &'a str,
    word: &'a str,
    /// Whether it follows a dot, as the `ab` of `mov.ab` does.
    is_modifier: bool,
}

/// The code of a source with `prefix_` before each of its own names: `top jmp top` becomes `a_top jmp a_top`.
///
/// ORG, PIN and END are dropped, since they would apply to the whole warrior. So is a comment on a line of its own,
/// which may be a directive such as `;name`.
pub fn prefix_names(prefix: &str, lines: &[Line], settings: &Settings) -> String {
    let predefined = Target::duel(*settings, 1)
        .predefined()
        .map(|(name, _)| name);
    let mut text = String::new();
    for line in lines {
        if !matches!(line.section, Section::Warrior | Section::Skipped) {
            continue;
        }
        let line = line.without_password();
        let (code, comment) = line.text.split_at(line.code().len());
        let mut tokens = tokenise(code);
        let dropped = if line.section == Section::Warrior {
            cut_at_global_pseudo(&mut tokens)
        } else {
            None
        };
        let code = join_with_prefix(&tokens, prefix, &predefined);
        let has_code = !code.trim().is_empty();
        if has_code {
            text += format!("{code}{comment}").trim_end();
            text.push('\n');
        }
        if dropped == Some(Pseudo::End) {
            if has_code {
                // An empty loop binds the label of the END line to the end of the role, as END did.
                text += &format!("{prefix}_ for 0\n        rof\n");
            }
            break;
        }
    }
    text
}

fn tokenise(code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut follows_dot = false;
    for text in code.split_inclusive(|c| !is_word_part(c)) {
        tokens.push(Token {
            text,
            word: text.trim_end_matches(|c| !is_word_part(c)),
            is_modifier: follows_dot,
        });
        follows_dot = text.ends_with('.');
    }
    tokens
}

/// Removes an ORG, PIN or END and all that follows it, and tells which it was. Labels before it stay.
fn cut_at_global_pseudo(tokens: &mut Vec<Token>) -> Option<Pseudo> {
    for (index, token) in tokens.iter().enumerate() {
        if let Ok(pseudo @ (Pseudo::Org | Pseudo::Pin | Pseudo::End)) = token.word.parse() {
            tokens.truncate(index);
            return Some(pseudo);
        }
    }
    None
}

fn join_with_prefix(tokens: &[Token], prefix: &str, predefined: &[&str]) -> String {
    let mut code = String::new();
    for token in tokens {
        if is_own_name(token, predefined) {
            code += prefix;
            code.push('_');
        }
        code += token.text;
    }
    code
}

/// Whether a token is a name that the source made up, unlike `mov`, `12` or `CORESIZE`.
fn is_own_name(token: &Token, predefined: &[&str]) -> bool {
    token
        .word
        .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && !token.is_modifier
        && Keyword::of(token.word).is_none()
        && !predefined.contains(&token.word)
}

#[cfg(test)]
mod tests {
    use corehill_core::redcode::Source;

    use super::*;
    use crate::test_support::rules;

    fn prefixed(text: &str) -> String {
        let rules = rules("94");
        let source = Source::new(text);
        let assembly = rules.assemble(&source).unwrap();
        prefix_names("a", &assembly.lines(&source), rules.settings())
    }

    #[test]
    fn only_the_sources_own_names_get_the_prefix() {
        assert_eq!(
            prefixed("top mov.ab #CORESIZE-12, top ; top"),
            "a_top mov.ab #CORESIZE-12, a_top ; top\n"
        );
    }

    #[test]
    fn lines_about_the_whole_warrior_are_dropped() {
        assert_eq!(
            prefixed(";name Duck\norg top\npin 7\ntop jmp top\nend"),
            "a_top jmp a_top\n"
        );
    }
}
