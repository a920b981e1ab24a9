//! The one definition of what an instruction does. Both simulators call [`step`].
//!
//! Everything here is inlined into its caller in a release build. Given a constant word, it collapses to the few
//! machine instructions of that word, and the reads that the word does not need disappear.

use std::hint::{cold_path, select_unpredictable};

use crate::redcode::{Mode, Modifier, Opcode, Word};

/// An index into the core, or a number in a cell. Both are always below the size of the core.
pub type Address = u32;

/// One of the two numbers of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    A,
    B,
}

/// The memory that an instruction works on.
pub trait Core {
    /// A whole instruction. Two are equal only if their words and their numbers are.
    type Cell: Copy + Eq;

    fn size(&self) -> Address;
    fn cell(&self, at: Address) -> Self::Cell;
    fn set_cell(&mut self, at: Address, cell: Self::Cell);
    fn number(&self, at: Address, field: Field) -> Address;
    fn set_number(&mut self, at: Address, field: Field, number: Address);
    /// Reads the P-space of the warrior whose turn it is.
    fn load_p_space(&self, index: Address) -> Address;
    /// Writes to the P-space of the warrior whose turn it is.
    fn store_p_space(&mut self, index: Address, number: Address);

    /// The address that is read when the instruction at `pc` asks for `at`.
    #[inline(always)]
    fn within_read_limit(&self, _pc: Address, at: Address) -> Address {
        at
    }

    /// The address that is written when the instruction at `pc` asks for `at`.
    #[inline(always)]
    fn within_write_limit(&self, _pc: Address, at: Address) -> Address {
        at
    }
}

/// What becomes of the process that has executed an instruction.
#[derive(Clone, Copy)]
pub enum Flow {
    Die,
    /// It goes on at this address, which may be one or two past the last cell.
    Go(Address),
    /// It goes on at the next cell, and starts a process at this address if there is room.
    Split(Address),
}

/// An operand, resolved: where it points, and a copy of what was there. The standard calls the copy a register.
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
    fn number(&self, field: Field) -> Address {
        if field == Field::A { self.a } else { self.b }
    }
}

/// `sum % size`, for a sum that is below twice the size.
#[inline(always)]
pub fn wrap(sum: Address, size: Address) -> Address {
    let reduced = sum.wrapping_sub(size);
    select_unpredictable(reduced.cast_signed() < 0, sum, reduced)
}

/// Chooses with a real branch, and not with a conditional move. The processor can then guess the outcome, and start
/// on the next turn of a loop or a scan without waiting for the test.
#[inline(always)]
fn branch(likely_condition: bool, then: Address, otherwise: Address) -> Address {
    if likely_condition {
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

/// Follows an operand of the instruction at `pc`, and carries out its decrement or increment.
#[cfg_attr(not(debug_assertions), inline(always))]
fn resolve<C: Core>(core: &mut C, pc: Address, mode: Mode, number: Address) -> Operand<C::Cell> {
    use Mode::*;
    let size = core.size();
    let direct = if mode == Immediate {
        pc
    } else {
        wrap(pc + number, size)
    };
    let mut read_at = core.within_read_limit(pc, direct);
    let mut write_at = core.within_write_limit(pc, direct);
    let pointer_field = if matches!(mode, IndirectA | PredecrementA | PostincrementA) {
        Field::A
    } else {
        Field::B
    };
    let mut pointer_at = read_at;
    let mut pointer = 0;
    if !matches!(mode, Immediate | Direct) {
        // A pointer that is changed lies within the write limit.
        if !matches!(mode, IndirectA | IndirectB) {
            pointer_at = write_at;
        }
        pointer = core.number(pointer_at, pointer_field);
        if matches!(mode, PredecrementA | PredecrementB) {
            pointer = decrement(pointer, size);
            core.set_number(pointer_at, pointer_field, pointer);
        }
        read_at = core.within_read_limit(pc, wrap(pointer_at + pointer, size));
        write_at = core.within_write_limit(pc, wrap(write_at + pointer, size));
    }
    // The copy is taken before the increment, which may change the very cell that is copied.
    let a = core.number(read_at, Field::A);
    let b = core.number(read_at, Field::B);
    let cell = core.cell(read_at);
    let operand = Operand {
        read_at,
        write_at,
        cell,
        a,
        b,
    };
    if matches!(mode, PostincrementA | PostincrementB) {
        core.set_number(pointer_at, pointer_field, increment(pointer, size));
    }
    operand
}

/// A field of the A operand, and the field of the B operand that it is moved to, added to or compared with.
#[derive(Clone, Copy)]
struct FieldPair {
    from: Field,
    to: Field,
}

impl FieldPair {
    const A_TO_A: Self = Self::new(Field::A, Field::A);
    const A_TO_B: Self = Self::new(Field::A, Field::B);
    const B_TO_A: Self = Self::new(Field::B, Field::A);
    const B_TO_B: Self = Self::new(Field::B, Field::B);

    const fn new(from: Field, to: Field) -> Self {
        Self { from, to }
    }
}

/// The one or two pairs of fields that a modifier selects.
#[inline(always)]
fn field_pairs(modifier: Modifier) -> (FieldPair, Option<FieldPair>) {
    match modifier {
        Modifier::A => (FieldPair::A_TO_A, None),
        Modifier::B => (FieldPair::B_TO_B, None),
        Modifier::AB => (FieldPair::A_TO_B, None),
        Modifier::BA => (FieldPair::B_TO_A, None),
        Modifier::F | Modifier::I => (FieldPair::B_TO_B, Some(FieldPair::A_TO_A)),
        Modifier::X => (FieldPair::A_TO_B, Some(FieldPair::B_TO_A)),
    }
}

/// Runs `body` for each pair of fields that a modifier selects, and tells whether it gave `true` for all of them.
///
/// The second pair runs even if the first gave `false`: a `DIV.F` with one zero divisor still does the other division.
/// This is a macro because a closure would not always be inlined.
macro_rules! all_pairs {
    ($modifier:expr, |$from:pat_param, $to:pat_param| $body:expr) => {{
        let (first, second) = field_pairs($modifier);
        let FieldPair {
            from: $from,
            to: $to,
        } = first;
        let first_holds: bool = $body;
        let second_holds: bool = match second {
            Some(FieldPair {
                from: $from,
                to: $to,
            }) => $body,
            None => true,
        };
        first_holds & second_holds
    }};
}

/// Executes the instruction at `pc`, whose word is `word`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn step<C: Core>(core: &mut C, pc: Address, word: Word) -> Flow {
    let opcode = word.opcode();
    let modifier = word.modifier();
    let size = core.size();
    // Both numbers are taken before either operand can change them.
    let a_number = core.number(pc, Field::A);
    let b_number = core.number(pc, Field::B);
    let a = resolve(core, pc, word.a_mode(), a_number);
    let b = resolve(core, pc, word.b_mode(), b_number);
    let next = Flow::Go(pc + 1);
    let jump_if = |jumps| Flow::Go(branch(jumps, a.read_at, pc + 1));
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
            let survives = all_pairs!(modifier, |from, to| {
                let result = arithmetic(opcode, b.number(to), a.number(from), size);
                if let Some(result) = result {
                    core.set_number(b.write_at, to, result);
                }
                result.is_some()
            });
            if survives { next } else { Flow::Die }
        }
        Opcode::Jmz => jump_if(all_pairs!(modifier, |_, to| b.number(to) == 0)),
        Opcode::Jmn => jump_if(!all_pairs!(modifier, |_, to| b.number(to) == 0)),
        Opcode::Djn => {
            // The cell is decremented, but it is the operand's copy that is tested.
            let reaches_zero = all_pairs!(modifier, |_, to| {
                let number = core.number(b.write_at, to);
                core.set_number(b.write_at, to, decrement(number, size));
                decrement(b.number(to), size) == 0
            });
            jump_if(!reaches_zero)
        }
        Opcode::Cmp | Opcode::Seq | Opcode::Sne => {
            let equal = match modifier {
                Modifier::I => a.cell == b.cell,
                _ => all_pairs!(modifier, |from, to| a.number(from) == b.number(to)),
            };
            let address = if opcode == Opcode::Sne {
                branch(equal, pc + 1, pc + 2)
            } else {
                branch(equal, pc + 2, pc + 1)
            };
            Flow::Go(address)
        }
        Opcode::Slt => {
            let following = pc + 1;
            let skips = all_pairs!(modifier, |from, to| a.number(from) < b.number(to));
            Flow::Go(following + Address::from(skips))
        }
        Opcode::Ldp | Opcode::Stp => {
            // A cell of P-space holds one number, so the modifiers that select two fields act as `.B`.
            let FieldPair { from, to } = match field_pairs(modifier) {
                (pair, None) => pair,
                (_, Some(_)) => FieldPair::B_TO_B,
            };
            if opcode == Opcode::Ldp {
                let number = core.load_p_space(a.number(from));
                core.set_number(b.write_at, to, number);
            } else {
                core.store_p_space(b.number(to), a.number(from));
            }
            next
        }
    }
}

/// The number that an arithmetic opcode or a `MOV` writes in place of `b`. It is `None` for a zero divisor.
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
