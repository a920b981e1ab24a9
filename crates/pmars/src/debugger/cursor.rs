//! What the user is looking at, and the expressions and ranges that are read relative to it.

use anyhow::ensure;
use corehill_core::redcode::calculate;

use crate::session::Session;

/// What `list` lists.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Core,
    ProcessQueue {
        warrior: usize,
    },
    PSpace {
        warrior: usize,
    },
    /// Each warrior's next instruction.
    Warriors,
}

#[derive(Clone, Copy)]
pub struct Cursor {
    pub view: View,
    /// The current address in the view, which expressions call `.`.
    pub address: usize,
}

impl Cursor {
    pub fn at_next_instruction(session: &Session) -> Self {
        Self {
            view: View::Core,
            address: session.next_address(),
        }
    }

    /// The number of addresses in the view.
    fn view_length(self, session: &Session) -> usize {
        match self.view {
            View::Core => session.arena.core().len(),
            View::ProcessQueue { warrior } => session.arena.queue(warrior).len(),
            View::PSpace { .. } => session.settings.p_space_size().into(),
            View::Warriors => session.warrior_count(),
        }
    }

    /// The value of an expression such as `PC2+3`.
    pub fn evaluate(self, session: &Session, expression: &str) -> anyhow::Result<i64> {
        let core = session.arena.core();
        let current = core[self.address % core.len()];
        let mut variables = vec![
            (".", self.address as i64),
            ("$", self.view_length(session) as i64 - 1),
            ("PC", session.next_address() as i64),
            ("A", current.a.into()),
            ("B", current.b.into()),
        ];
        let pc_names: Vec<String> = (1..=session.warrior_count())
            .map(|number| format!("PC{number}"))
            .collect();
        for (warrior, name) in pc_names.iter().enumerate() {
            if let Some(&pc) = session.arena.queue(warrior).front() {
                variables.push((name, pc.into()));
            }
        }
        Ok(calculate(expression, &variables)?)
    }

    /// The addresses of a range such as `10,20`, which may wrap round the end of the view.
    ///
    /// An empty range is the current address. A missing `FROM` is the start of the view, and a missing `TO` is its end.
    pub fn range(self, session: &Session, text: &str) -> anyhow::Result<Vec<usize>> {
        let length = self.view_length(session);
        // Only a process queue can be empty.
        ensure!(length > 0, "that warrior has no processes");
        let Some((from, to)) = text.split_once(',') else {
            let address = self.address_in_view(session, text)?.unwrap_or(self.address);
            return Ok(vec![address % length]);
        };
        let first = self.address_in_view(session, from)?.unwrap_or(0);
        let mut last = self.address_in_view(session, to)?.unwrap_or(length - 1);
        if last < first {
            last += length;
        }
        Ok((first..=last).map(|address| address % length).collect())
    }

    /// [`Cursor::range`], for a command that makes sense only in the core.
    pub fn range_in_core(self, session: &Session, text: &str) -> anyhow::Result<Vec<usize>> {
        ensure!(
            self.view == View::Core,
            "that works on the core; `pqueue off` goes back to it"
        );
        self.range(session, text)
    }

    /// One end of a range, or `None` if it is left out. A leading `+` or `-` counts from the current address.
    fn address_in_view(self, session: &Session, expression: &str) -> anyhow::Result<Option<usize>> {
        let expression = expression.trim();
        if expression.is_empty() {
            return Ok(None);
        }
        let mut address = self.evaluate(session, expression)?;
        if expression.starts_with(['+', '-']) {
            address = address.wrapping_add(self.address as i64);
        }
        let length = self.view_length(session) as i64;
        Ok(Some(address.rem_euclid(length) as usize))
    }
}
