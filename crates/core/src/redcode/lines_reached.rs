//! Which lines of a source the assembler obeyed, skipped or never reached.

use super::headings::{FIRST_WARRIOR, warrior_numbers};
use super::lines::{Line, Section};
use super::source::Source;

/// A line that means something to the assembler, with any lines that continue it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    /// The number of the line on which it ends.
    pub last_line: usize,
    pub was_obeyed: bool,
}

/// How the assembler went through a source.
#[derive(Clone, Debug)]
pub(super) struct LinesReached {
    /// In the order of the source.
    pub visits: Vec<Visit>,
    /// The number of the line that ended the warrior, if there was an END.
    pub end: Option<usize>,
}

impl LinesReached {
    /// No line has been obeyed yet.
    pub fn new(last_lines: &[usize]) -> Self {
        let visits = last_lines.iter().map(|&last_line| Visit {
            last_line,
            was_obeyed: false,
        });
        Self {
            visits: visits.collect(),
            end: None,
        }
    }

    /// The lines of `source`, each in its section.
    pub fn lines<'a>(&self, source: &'a Source) -> Vec<Line<'a>> {
        let mut lines: Vec<Line> = source.lines().collect();
        let warriors = warrior_numbers(&lines);
        for (line, warrior) in lines.iter_mut().zip(warriors) {
            if warrior > FIRST_WARRIOR {
                line.section = Section::NextWarrior;
            }
        }
        let section_after_end = self.section_after_end(&lines);
        for line in &mut lines {
            if self.is_after_end(line) {
                line.section = section_after_end;
            } else if line.section == Section::Warrior && self.is_skipped(line) {
                line.section = Section::Skipped;
            }
        }
        lines
    }

    /// If there are instructions after END, all that follows END is another warrior.
    fn section_after_end(&self, lines: &[Line]) -> Section {
        let mut after_end = lines.iter().filter(|line| self.is_after_end(line));
        if after_end.any(Line::looks_like_instruction) {
            Section::NextWarrior
        } else {
            Section::AfterEnd
        }
    }

    fn is_after_end(&self, line: &Line) -> bool {
        line.section == Section::Warrior && self.end.is_some_and(|end| line.number > end)
    }

    /// A comment is skipped if the next line that means something is.
    fn is_skipped(&self, line: &Line) -> bool {
        let next = self
            .visits
            .partition_point(|visit| visit.last_line < line.number);
        self.visits.get(next).is_some_and(|visit| !visit.was_obeyed)
    }
}
