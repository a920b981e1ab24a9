//! The lines below a `--` line. A signature may well hold a small warrior, so few of its lines count.

use corehill_core::redcode::{Directives, Line, Source};

#[derive(Default)]
pub struct Signature {
    /// The lines that count: passwords, the author that they are for, and `;test`.
    pub commands: Source,
    /// It has a command that does not count there, such as `;kill`.
    pub has_ignored_command: bool,
}

impl Signature {
    pub fn read(lines: &[Line]) -> Self {
        let has_password = lines.iter().any(is_password);
        let counts = |line: &Line| {
            is_password(line) || line.is_test_command() || (has_password && is_author(line))
        };
        let all = Directives::read(&Source::of_lines(lines.iter().copied()));
        Self {
            commands: Source::of_lines(lines.iter().copied().filter(counts)),
            has_ignored_command: !all.kills.is_empty()
                || all.show_source.is_some()
                || all.wants_help
                || all.status.is_some(),
        }
    }
}

/// Whether [`Signature::read`] has any use for a line.
pub fn matters_in_signature(line: &Line) -> bool {
    is_password(line) || is_author(line) || line.is_hill_command()
}

/// A misspelt one, such as `;passwd x`, is one too.
fn is_password(line: &Line) -> bool {
    line.password_line().is_some()
}

fn is_author(line: &Line) -> bool {
    line.remark("author").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Signature {
        let source = Source::new(text);
        Signature::read(&source.lines().collect::<Vec<_>>())
    }

    #[test]
    fn passwords_their_author_and_test_count() {
        let signature = read("Ann\n;name Imp\n;author Ann\n;passwd x\n;test\nmov 0, 1");
        assert_eq!(signature.commands.text(), ";author Ann\n;passwd x\n;test");
        assert!(!signature.has_ignored_command);
    }

    #[test]
    fn an_author_with_no_password_does_not_count() {
        assert_eq!(read(";author Ann\nmov 0, 1").commands.text(), "");
    }

    #[test]
    fn a_kill_is_noticed_and_does_not_count() {
        let signature = read(";kill Old");
        assert_eq!(signature.commands.text(), "");
        assert!(signature.has_ignored_command);
    }
}
