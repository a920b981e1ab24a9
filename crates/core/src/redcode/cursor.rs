//! The place that expansion has reached, in the source and in the macros that are being read.

use std::rc::Rc;

use super::read::TokenLine;
use super::token::Token;

/// The lines still to read: those of a macro, then those after its use. A loop returns to a copy of this.
#[derive(Clone)]
pub struct Cursor {
    lines: Rc<[TokenLine]>,
    next: usize,
    /// Where to go on when `lines` run out. It is `None` for the source's own lines.
    outer: Option<Rc<Cursor>>,
}

impl Cursor {
    pub fn new(lines: &[TokenLine]) -> Self {
        Self {
            lines: lines.into(),
            next: 0,
            outer: None,
        }
    }

    pub fn next_line(&mut self) -> Option<TokenLine> {
        self.leave_finished_macros();
        let line = self.lines.get(self.next)?.clone();
        self.next += 1;
        Some(line)
    }

    /// Makes the lines of a macro the next to be read.
    pub fn enter_macro(&mut self, body: Vec<Vec<Token>>) {
        self.leave_finished_macros();
        let lines = body.into_iter().map(|line| TokenLine::Code(line.into()));
        *self = Self {
            lines: lines.collect(),
            next: 0,
            outer: Some(Rc::new(self.clone())),
        };
    }

    /// The index, among the source's own lines, of the line last read. Inside a macro, that is the macro's use.
    pub fn index_in_source(&self) -> usize {
        match &self.outer {
            Some(outer) => outer.index_in_source(),
            None => self.next - 1,
        }
    }

    fn leave_finished_macros(&mut self) {
        while self.next == self.lines.len()
            && let Some(outer) = self.outer.take()
        {
            *self = Rc::unwrap_or_clone(outer);
        }
    }
}
