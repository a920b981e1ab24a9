//! What an instruction does: the only place that knows.
//!
//! Everything here is inlined into its caller in a release build. Given a constant word it collapses to the few
//! machine instructions of that word, and reads that the word does not need disappear.

use std::hint::{cold_path, select_unpredictable};

use crate::redcode::{Mode, Modifier, Opcode, Word};

/// An index into core, or a number in a cell. Both are always below the size of the core.
pub type Address = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    A,
    B,
}

/// The memory that an instruction works on.
pub trait Core {
    /// A whole instruction, equal to another only if word and numbers are.
    type Cell: Copy + Eq;

    fn size(&self) -> Address;
    fn cell(&self, at: Address) -> Self::Cell;
    fn set_cell(&mut self, at: Address, cell: Self::Cell);
    fn number(&self, at: Address, field: Field) -> Address;
    fn set_number(&mut self, at: Address, field: Field, number: Address);
    /// Reads the running warrior's P-space.
    fn load_private(&self, index: Address) -> Address;
    fn store_private(&mut self, index: Address, number: Address);

    /// The cell that is read when the instruction at `pc` asks for `at`.
    #[inline(always)]
    fn within_read_limit(&self, _pc: Address, at: Address) -> Address {
        at
    }

    #[inline(always)]
    fn within_write_limit(&self, _pc: Address, at: Address) -> Address {
        at
    }
}

/// What becomes of the process.
#[derive(Clone, Copy)]
pub enum Flow {
    Die,
    /// Goes on at this address, which may be one or two past the last cell.
    Go(Address),
    /// Goes on at the next cell, and starts a process here if there is room.
    Split(Address),
}

/// An operand, resolved: its pointers, and the register copied from its target.
#[derive(Clone, Copy)]
struct Operand<Cell> {
    read_at: Address,
    write_at: Address,
    cell: Cell,
    a: Address,
    b: Address,
}

impl<Cell> Operand<Cell> {
    #[inline(always)]
    fn get(&self, field: Field) -> Address {
        if field == Field::A { self.a } else { self.b }
    }
}

/// Reduces a sum of two addresses.
#[inline(always)]
pub fn wrap(sum: Address, size: Address) -> Address {
    let less = sum.wrapping_sub(size);
    select_unpredictable(less.cast_signed() < 0, sum, less)
}

/// Chooses by a branch, so that the next turn of a loop or a scan need not wait for the test.
#[inline(always)]
fn usually(holds: bool, then: Address, otherwise: Address) -> Address {
    if holds {
        return then;
    }
    cold_path();
    otherwise
}

#[inline(always)]
fn decrement(number: Address, size: Address) -> Address {
    select_unpredictable(number == 0, size, number) - 1
}

#[inline(always)]
fn increment(number: Address, size: Address) -> Address {
    select_unpredictable(number + 1 == size, 0, number + 1)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn resolve<C: Core>(core: &mut C, pc: Address, mode: Mode, number: Address) -> Operand<C::Cell> {
    use Mode::*;
    let size = core.size();
    let direct = if mode == Immediate {
        pc
    } else {
        wrap(pc + number, size)
    };
    let (mut read_at, mut write_at) = (
        core.within_read_limit(pc, direct),
        core.within_write_limit(pc, direct),
    );
    let field = if matches!(mode, IndirectA | PredecrementA | PostincrementA) {
        Field::A
    } else {
        Field::B
    };
    let (mut pointer_at, mut pointer) = (read_at, 0);
    if !matches!(mode, Immediate | Direct) {
        if !matches!(mode, IndirectA | IndirectB) {
            pointer_at = write_at;
        }
        pointer = core.number(pointer_at, field);
        if matches!(mode, PredecrementA | PredecrementB) {
            pointer = decrement(pointer, size);
            core.set_number(pointer_at, field, pointer);
        }
        read_at = core.within_read_limit(pc, wrap(pointer_at + pointer, size));
        write_at = core.within_write_limit(pc, wrap(write_at + pointer, size));
    }
    let (a, b) = (
        core.number(read_at, Field::A),
        core.number(read_at, Field::B),
    );
    let operand = Operand {
        read_at,
        write_at,
        cell: core.cell(read_at),
        a,
        b,
    };
    if matches!(mode, PostincrementA | PostincrementB) {
        core.set_number(pointer_at, field, increment(pointer, size));
    }
    operand
}

/// A field of the A register, and the field of the B register that it meets.
type Pair = (Field, Field);

#[inline(always)]
fn pairs(modifier: Modifier) -> (Pair, Option<Pair>) {
    use Field::{A, B};
    match modifier {
        Modifier::A => ((A, A), None),
        Modifier::B => ((B, B), None),
        Modifier::AB => ((A, B), None),
        Modifier::BA => ((B, A), None),
        Modifier::F | Modifier::I => ((B, B), Some((A, A))),
        Modifier::X => ((A, B), Some((B, A))),
    }
}

/// Runs `body` for one pair or both, and tells whether it held for all of them.
macro_rules! for_pairs {
    ($modifier:expr, |$from:pat_param, $to:pat_param| $body:expr) => {{
        let (first, second) = pairs($modifier);
        let ($from, $to) = first;
        let first: bool = $body;
        first
            & if let Some(($from, $to)) = second {
                $body
            } else {
                true
            }
    }};
}

/// Executes the instruction at `pc`, whose word is `word`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn step<C: Core>(core: &mut C, pc: Address, word: Word) -> Flow {
    let (opcode, modifier, size) = (word.opcode(), word.modifier(), core.size());
    // Both numbers are taken before either operand can change them.
    let (a_number, b_number) = (core.number(pc, Field::A), core.number(pc, Field::B));
    let a = resolve(core, pc, word.a_mode(), a_number);
    let b = resolve(core, pc, word.b_mode(), b_number);
    let next = Flow::Go(pc + 1);
    let jump_if = |jumps| Flow::Go(usually(jumps, a.read_at, pc + 1));
    match opcode {
        Opcode::Dat => Flow::Die,
        Opcode::Nop => next,
        Opcode::Jmp => Flow::Go(a.read_at),
        Opcode::Spl => Flow::Split(a.read_at),
        Opcode::Mov if modifier == Modifier::I => {
            core.set_cell(b.write_at, a.cell);
            next
        }
        Opcode::Mov | Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Div | Opcode::Mod => {
            let survives = for_pairs!(modifier, |from, to| {
                let result = arithmetic(opcode, b.get(to), a.get(from), size);
                result
                    .map(|result| core.set_number(b.write_at, to, result))
                    .is_some()
            });
            if survives { next } else { Flow::Die }
        }
        Opcode::Jmz => jump_if(for_pairs!(modifier, |_, to| b.get(to) == 0)),
        Opcode::Jmn => jump_if(!for_pairs!(modifier, |_, to| b.get(to) == 0)),
        Opcode::Djn => jump_if(!for_pairs!(modifier, |_, to| {
            core.set_number(b.write_at, to, decrement(core.number(b.write_at, to), size));
            decrement(b.get(to), size) == 0
        })),
        Opcode::Cmp | Opcode::Seq | Opcode::Sne => {
            let equal = match modifier {
                Modifier::I => a.cell == b.cell,
                _ => for_pairs!(modifier, |from, to| a.get(from) == b.get(to)),
            };
            Flow::Go(if opcode == Opcode::Sne {
                usually(equal, pc + 1, pc + 2)
            } else {
                usually(equal, pc + 2, pc + 1)
            })
        }
        Opcode::Slt => Flow::Go(
            pc + 1 + Address::from(for_pairs!(modifier, |from, to| a.get(from) < b.get(to))),
        ),
        Opcode::Ldp | Opcode::Stp => {
            // P-space holds single numbers, so the modifiers for two act as .B.
            let (from, to) = if let (pair, None) = pairs(modifier) {
                pair
            } else {
                (Field::B, Field::B)
            };
            if opcode == Opcode::Ldp {
                core.set_number(b.write_at, to, core.load_private(a.get(from)));
            } else {
                core.store_private(b.get(to), a.get(from));
            }
            next
        }
    }
}

/// `None` for a zero divisor.
#[inline(always)]
fn arithmetic(opcode: Opcode, b: Address, a: Address, size: Address) -> Option<Address> {
    match opcode {
        Opcode::Add => Some(wrap(b + a, size)),
        Opcode::Sub => Some(wrap(b + size - a, size)),
        Opcode::Mul => Some(b * a % size),
        Opcode::Div => b.checked_div(a),
        Opcode::Mod => b.checked_rem(a),
        _ => Some(a),
    }
}
