//! The memory that the handlers work on: a [`Header`], and right after it the cells of the core and two sentinels.

use super::words::{SPECIALISED_COUNT, specialised_index};
use crate::mars::p_space::PSpaces;
use crate::mars::step::Address;
use crate::redcode::{Instruction, MAX_WARRIORS, Word};

/// The number of [`Cell::SENTINEL`]s after the core.
pub const SENTINELS: usize = 2;

// These two handlers follow the specialised ones in the table.
const GENERAL_HANDLER: u16 = SPECIALISED_COUNT as u16;
const SENTINEL_HANDLER: u16 = GENERAL_HANDLER + 1;
pub const HANDLER_COUNT: usize = SPECIALISED_COUNT + 2;

/// A place in the queue, which holds the address of a process.
///
/// It has 32 bits, because a processor forwards those from a store to a load sooner than it does 16.
pub type Slot = Address;

/// An instruction, with the handler that executes it. It is copied and compared as one `u64`.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Cell {
    /// The A number and the B number, indexed by `Field`.
    pub numbers: [u16; 2],
    /// An index into the table of handlers. It stays right because only `MOV.I` writes a word, and that copies the
    /// whole cell.
    pub handler: u16,
    pub word: Word,
}

impl Cell {
    /// A process that runs off the end of the core lands on a sentinel, whose handler wraps its address. That spares
    /// all the other handlers from wrapping PC+1 and PC+2.
    pub const SENTINEL: Self = Self {
        numbers: [0, 0],
        handler: SENTINEL_HANDLER,
        word: Instruction::EMPTY.word,
    };

    pub fn new(Instruction { word, a, b }: Instruction) -> Self {
        Self {
            numbers: [a, b],
            handler: specialised_index(word).map_or(GENERAL_HANDLER, |index| index as u16),
            word,
        }
    }
}

/// All that a handler needs and does not get as an argument. It lies just before the core, so that one pointer finds both.
pub struct Header {
    /// The size of the core.
    pub size: Address,
    pub max_processes: u32,
    /// The slot of the chain's first turn.
    pub start: *mut Slot,
    /// The slot after the chain's last turn.
    pub stop: *mut Slot,
    pub p_spaces: *mut PSpaces,
    /// The number of living warriors.
    pub living: usize,
    /// Which warrior each mover is.
    pub movers: *const usize,
    /// The number of processes of each mover.
    pub process_counts: [u32; MAX_WARRIORS],
}

/// The header that belongs to a core.
///
/// # Safety
/// `core` must point into an allocation that has room for a header just before it.
#[inline(always)]
pub unsafe fn header_of(core: *mut Cell) -> *mut Header {
    // SAFETY: the header ends where the core starts.
    unsafe { core.cast::<Header>().sub(1) }
}
