//! Threaded code: a handler for each word, which plays one turn and jumps to the handler of the next.
//!
//! All of this works on raw pointers, under the invariants in the parent module.

use std::hint::cold_path;

use super::seats::Seats;
use super::words::{COUNT, SPECIALISED, index_of, is_common};
use crate::mars::p_space::PSpaces;
use crate::mars::step::{Address, Core, Field, Flow, step, wrap};
use crate::redcode::{Instruction, MAX_WARRIORS, Word};

/// A process in the queue. At 32 bits, a processor forwards it from store to load sooner than at 16.
pub type Slot = Address;

#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Cell {
    numbers: [u16; 2],
    /// An index into [`Handler::ALL`]. `MOV.I` carries it along, and nothing else writes a word.
    handler: u16,
    pub word: Word,
}

const GENERAL: u16 = COUNT as u16;

impl Cell {
    /// Two of these lie past the core, and spare the handlers from wrapping PC+1 and PC+2.
    pub const SENTINEL: Self = Self {
        numbers: [0, 0],
        handler: GENERAL + 1,
        word: Instruction::EMPTY.word,
    };

    pub fn new(Instruction { word, a, b }: Instruction) -> Self {
        Self {
            numbers: [a, b],
            handler: index_of(word).map_or(GENERAL, |index| index as u16),
            word,
        }
    }
}

/// What lies just before the core: all that a handler needs and that has no register.
pub struct Header {
    pub size: Address,
    pub max_processes: u32,
    /// The first slot of the chain, and the one at which it stops.
    pub start: *mut Slot,
    pub stop: *mut Slot,
    pub p_spaces: *mut PSpaces,
    pub living: usize,
    /// The warrior in each seat.
    pub seated: *const usize,
    pub counts: [u32; MAX_WARRIORS],
}

/// Plays the turn in the slot `head`, and all after it until the header's `stop`. Gives the slot of a turn that
/// killed its warrior, or null.
///
/// The time goes to mispredicted jumps. So each handler is given `next`, the handler of the following turn, looked
/// up a turn early: the processor then finds a misprediction at once. The cell may have changed since, so each
/// handler first checks that it is the right one, a branch that predicts well.
#[derive(Clone, Copy)]
struct Handler<S: Seats>(
    unsafe fn(core: *mut Cell, head: *mut Slot, seats: S, next: Next<S>) -> *mut Slot,
);

type Next<S> = Handler<<S as Seats>::Next>;

impl<S: Seats> Handler<S> {
    const ALL: &[Self; COUNT + 2] = &seq_macro::seq!(N in 0..3202 { [#(Self(specialised::<S, N>),)* Self(general), Self(dispatch)] });
}

/// The core, as the turn in the slot `head` sees it.
struct RawCore {
    cells: *mut Cell,
    head: *mut Slot,
    size: Address,
}

impl RawCore {
    #[inline(always)]
    fn at(&self, at: Address) -> *mut Cell {
        debug_assert!(at < self.size);
        // SAFETY: `step` makes only addresses below the size, given numbers that are.
        unsafe { self.cells.add(at as usize) }
    }

    /// The P-spaces, and whose turn it is.
    fn private(&self) -> (*mut PSpaces, usize) {
        // SAFETY: the header is in place, and `head` lies in its chain.
        unsafe {
            let header = header(self.cells);
            let seat = self.head.offset_from_unsigned((*header).start) % (*header).living;
            ((*header).p_spaces, *(*header).seated.add(seat))
        }
    }
}

impl Core for RawCore {
    type Cell = u64;

    #[inline(always)]
    fn size(&self) -> Address {
        self.size
    }

    #[inline(always)]
    fn cell(&self, at: Address) -> u64 {
        // SAFETY: a cell is eight aligned bytes with no padding.
        unsafe { *self.at(at).cast() }
    }

    #[inline(always)]
    fn set_cell(&mut self, at: Address, cell: u64) {
        // SAFETY: as in `cell`, which is where the value came from.
        unsafe { *self.at(at).cast() = cell }
    }

    #[inline(always)]
    fn number(&self, at: Address, field: Field) -> Address {
        // SAFETY: `at` gives a cell of the core.
        unsafe { (*self.at(at)).numbers[field as usize].into() }
    }

    #[inline(always)]
    fn set_number(&mut self, at: Address, field: Field, number: Address) {
        debug_assert!(number < self.size);
        // SAFETY: `at` gives a cell of the core.
        unsafe { (*self.at(at)).numbers[field as usize] = number as u16 }
    }

    fn load_private(&self, index: Address) -> Address {
        let (p_spaces, warrior) = self.private();
        // SAFETY: the P-spaces are borrowed for the whole round.
        Address::from(unsafe { (*p_spaces).load(warrior, index as usize) }) % self.size
    }

    fn store_private(&mut self, index: Address, number: Address) {
        let (p_spaces, warrior) = self.private();
        // SAFETY: the P-spaces are borrowed mutably for the whole round.
        unsafe { (*p_spaces).store(warrior, index as usize, number as u16) }
    }
}

#[inline(always)]
pub unsafe fn header(core: *mut Cell) -> *mut Header {
    // SAFETY: the header ends where the core starts.
    unsafe { core.cast::<Header>().sub(1) }
}

/// The cell of the process in a slot.
#[inline(always)]
unsafe fn cell_of(core: *mut Cell, slot: *mut Slot) -> *const Cell {
    // SAFETY: a queued address is a cell or a sentinel.
    unsafe {
        debug_assert!(*slot < (*header(core)).size + 2);
        core.add(*slot as usize)
    }
}

#[inline(always)]
unsafe fn handler_of<S: Seats>(core: *mut Cell, slot: *mut Slot) -> Handler<S> {
    // SAFETY: every cell names a handler.
    unsafe { *Handler::ALL.get_unchecked(usize::from((*cell_of(core, slot)).handler)) }
}

/// Plays the chain that the header describes.
pub unsafe fn run<S: Seats>(core: *mut Cell) -> *mut Slot {
    // SAFETY: two warriors are alive, so the first two slots hold processes.
    unsafe {
        let head = (*header(core)).start;
        dispatch(
            core,
            head,
            S::take(header(core)),
            handler_of(core, head.add(1)),
        )
    }
}

/// Finds the right handler, for a process that is on a sentinel or whose cell has changed.
#[inline(never)]
unsafe fn dispatch<S: Seats>(
    core: *mut Cell,
    head: *mut Slot,
    seats: S,
    next: Next<S>,
) -> *mut Slot {
    // SAFETY: the caller's arguments are a handler's.
    unsafe {
        *head = wrap(*head, (*header(core)).size);
        handler_of(core, head).0(core, head, seats, next)
    }
}

unsafe fn specialised<S: Seats, const N: usize>(
    core: *mut Cell,
    head: *mut Slot,
    seats: S,
    next: Next<S>,
) -> *mut Slot {
    // SAFETY: the caller's arguments are a handler's.
    unsafe {
        if const { !S::SPECIALISES_ALL && !is_common(SPECIALISED[N]) } {
            general(core, head, seats, next)
        } else if (*cell_of(core, head)).handler == N as u16 {
            turn(const { SPECIALISED[N] }, core, head, seats, next)
        } else {
            cold_path();
            dispatch(core, head, seats, next)
        }
    }
}

#[inline(never)]
unsafe fn general<S: Seats>(
    core: *mut Cell,
    head: *mut Slot,
    seats: S,
    next: Next<S>,
) -> *mut Slot {
    // SAFETY: the caller's arguments are a handler's.
    unsafe {
        *head = wrap(*head, (*header(core)).size);
        turn((*cell_of(core, head)).word, core, head, seats, next)
    }
}

/// The process at `head` must be on a cell, not on a sentinel.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn turn<S: Seats>(
    word: Word,
    core: *mut Cell,
    head: *mut Slot,
    mut seats: S,
    next: Next<S>,
) -> *mut Slot {
    // SAFETY: the queue has room for every push before `stop`. Two warriors are alive when a slot after `head` is
    // read, so it holds a process. Whatever is pushed is a cell or a sentinel.
    unsafe {
        let (header, pc) = (header(core), *head);
        let flow = step(
            &mut RawCore {
                cells: core,
                head,
                size: (*header).size,
            },
            pc,
            word,
        );
        let (living, count) = (S::living(header), seats.count(header));
        let tail = head.add(living * count as usize);
        match flow {
            Flow::Die if count == 1 => return head,
            Flow::Die => seats = seats.add(header, -1),
            Flow::Go(address) => *tail = address,
            Flow::Split(target) => {
                (*tail, *tail.add(living)) = (pc + 1, target);
                seats = seats.add(header, (count < (*header).max_processes).into());
            }
        }
        let (head, seats) = (head.add(1), seats.next(header));
        if S::MAY_STOP && head == (*header).stop {
            cold_path();
            seats.leave(header);
            return std::ptr::null_mut();
        }
        next.0(core, head, seats, handler_of(core, head.add(1)))
    }
}
