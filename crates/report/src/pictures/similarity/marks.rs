//! The warriors that a picture points out.

use corehill_core::hill::Hill;
use uuid::Uuid;

/// A warrior to point out with a ring and a bold label.
#[derive(Clone, Copy)]
pub struct Mark {
    /// The warrior's id.
    pub warrior: Uuid,
    /// What the label says in brackets after the name, such as "next to go".
    pub words: &'static str,
}

/// The warriors to point out. One that is both newcomer and loser is shown as the loser.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// The warrior that has just come.
    pub newcomer: Option<Mark>,
    /// The warrior that goes.
    pub loser: Option<Mark>,
}

/// How one warrior is pointed out.
#[derive(Clone, Copy)]
pub(super) struct Highlight {
    pub class: &'static str,
    pub words: &'static str,
}

impl Marks {
    /// Marks the newest member of a hill, and the one that is next to go.
    pub fn of(hill: &Hill) -> Self {
        let newcomer = hill.members().last().map(|member| Mark {
            warrior: member.entrant.warrior.id,
            words: "newest",
        });
        let loser = hill.next_to_go().map(|seat| Mark {
            warrior: hill.warrior(seat).id,
            words: "next to go",
        });
        Self { newcomer, loser }
    }

    pub(super) fn highlight(&self, warrior: Uuid) -> Option<Highlight> {
        if let Some(mark) = self.loser
            && mark.warrior == warrior
        {
            return Some(Highlight {
                class: "loser",
                words: mark.words,
            });
        }
        if let Some(mark) = self.newcomer
            && mark.warrior == warrior
        {
            return Some(Highlight {
                class: "challenger",
                words: mark.words,
            });
        }
        None
    }
}
