//! The state of a fight as text, laid out as cdb does it.

use std::collections::BTreeSet;

use corehill_core::redcode::{Instruction, Listing, Warrior};
use itertools::Itertools;

use super::cursor::View;
use crate::session::Session;

/// `registers` shows so many of each warrior's processes and P-space cells.
const SHOWN_IN_REGISTERS: usize = 10;

/// One line of a view.
pub fn line(
    session: &Session,
    breakpoints: &BTreeSet<usize>,
    view: View,
    address: usize,
) -> String {
    match view {
        View::Core => cell(session, breakpoints, address),
        View::ProcessQueue { warrior } => {
            let process = process(session, breakpoints, warrior, address);
            format!("{address:<4}->{process}")
        }
        View::PSpace { warrior } => {
            let number = session.arena.p_spaces().load(warrior, address);
            format!("[{address:4}]={number:<5}\n")
        }
        View::Warriors => {
            let warrior = address;
            let process = process(session, breakpoints, warrior, 0);
            format!("#{warrior:<2}:  {process}")
        }
    }
}

/// The cell that one of a warrior's processes is on. Process 0 is the next to run.
fn process(
    session: &Session,
    breakpoints: &BTreeSet<usize>,
    warrior: usize,
    index: usize,
) -> String {
    match session.arena.queue(warrior).get(index) {
        Some(&address) => cell(session, breakpoints, address.into()),
        None => "dead\n".to_owned(),
    }
}

/// A cell of the core, with a `T` if it has a breakpoint. An empty cell is left blank.
fn cell(session: &Session, breakpoints: &BTreeSet<usize>, address: usize) -> String {
    let instruction = session.arena.core()[address];
    let has_breakpoint = breakpoints.contains(&address);
    if instruction == Instruction::EMPTY && !has_breakpoint {
        return format!("{address:05}   \n");
    }
    let instruction = Listing(&session.settings).instruction(instruction);
    let mark = if has_breakpoint { 'T' } else { ' ' };
    format!("{address:05}   {instruction}    {mark}\n")
}

/// The round, the cycles left, and each warrior's processes and P-space.
pub fn registers(session: &Session, warriors: &[Warrior]) -> String {
    let Session {
        arena,
        round,
        rounds,
        ..
    } = session;
    let cycles_left = arena.cycles_left();
    let p_space_shown = SHOWN_IN_REGISTERS.min(session.settings.p_space_size().into());
    let mut text = format!("Round {round} of {rounds}, {cycles_left} cycles left\n");
    for (index, warrior) in warriors.iter().enumerate() {
        let to_move = if index == session.next_warrior() {
            ", to move"
        } else {
            ""
        };
        let queue = arena.queue(index);
        let processes = queue.iter().take(SHOWN_IN_REGISTERS).join(" ");
        let p_space = (0..p_space_shown)
            .map(|cell| arena.p_spaces().load(index, cell))
            .join(" ");
        text += &format!("Warrior {}: {}{to_move}\n", index + 1, warrior.name);
        text += &format!("  Processes active {}: {processes}\n", queue.len());
        text += &format!("  P-space: {p_space}\n");
    }
    text
}
