//! Threaded code: there is a handler for each word, which plays one turn and jumps to the handler of the next turn.
//!
//! All of this works on raw pointers, under the invariants in the parent module.

use std::hint::cold_path;

use super::layout::{Cell, HANDLER_COUNT, SENTINELS, Slot, header_of};
use super::turn_order::TurnOrder;
use super::words::{SPECIALISED, is_common};
use crate::mars::p_space::PSpaces;
use crate::mars::step::{Address, Core, Field, Flow, step, wrap};
use crate::redcode::Word;

/// Plays the turn in the slot `head`, and all the turns after it up to the header's `stop`. Returns the slot of a
/// turn that killed its warrior, or null if nobody died.
///
/// Most of the time goes to mispredicted jumps. So each handler is given `next`, the handler of the following turn,
/// which was looked up a turn early: the processor then finds a misprediction at once. The cell may have changed
/// since the look-up, so each handler first checks that it is the right one. That branch is predicted well.
///
/// # Safety
/// The invariants of the parent module must hold for `core` and its header. `head` must be a slot of the chain that
/// the header describes, and `order` the state for that slot's turn.
#[derive(Clone, Copy)]
struct Handler<O: TurnOrder>(
    unsafe fn(core: *mut Cell, head: *mut Slot, order: O, next: NextHandler<O>) -> *mut Slot,
);

type NextHandler<O> = Handler<<O as TurnOrder>::Next>;

impl<O: TurnOrder> Handler<O> {
    /// The table that [`Cell::handler`] indexes. The macro needs a literal, which is the length of [`SPECIALISED`].
    const ALL: &[Self; HANDLER_COUNT] = &seq_macro::seq!(N in 0..3202 {
        [#(Self(specialised::<O, N>),)* Self(general), Self(dispatch)]
    });
}

/// The core, without bounds checks, for the turn in the slot `head`.
struct RawCore {
    cells: *mut Cell,
    head: *mut Slot,
    size: Address,
}

impl RawCore {
    #[inline(always)]
    fn pointer(&self, at: Address) -> *mut Cell {
        debug_assert!(at < self.size);
        // SAFETY: `step` makes only addresses below the size, given numbers that are below the size.
        unsafe { self.cells.add(at as usize) }
    }

    /// The P-spaces, and the warrior whose turn it is.
    fn p_spaces_and_warrior(&self) -> (*mut PSpaces, usize) {
        // SAFETY: the header is in place, and `head` lies in its chain.
        unsafe {
            let header = header_of(self.cells);
            let mover = self.head.offset_from_unsigned((*header).start) % (*header).living;
            ((*header).p_spaces, *(*header).movers.add(mover))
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
        unsafe { *self.pointer(at).cast() }
    }

    #[inline(always)]
    fn set_cell(&mut self, at: Address, cell: u64) {
        // SAFETY: the value came from `Self::cell`, so it is a valid cell.
        unsafe { *self.pointer(at).cast() = cell }
    }

    #[inline(always)]
    fn number(&self, at: Address, field: Field) -> Address {
        // SAFETY: the pointer is to a cell of the core.
        unsafe { (*self.pointer(at)).numbers[field as usize].into() }
    }

    #[inline(always)]
    fn set_number(&mut self, at: Address, field: Field, number: Address) {
        debug_assert!(number < self.size);
        // SAFETY: the pointer is to a cell of the core.
        unsafe { (*self.pointer(at)).numbers[field as usize] = number as u16 }
    }

    fn load_p_space(&self, index: Address) -> Address {
        let (p_spaces, warrior) = self.p_spaces_and_warrior();
        // SAFETY: the P-spaces are borrowed for the whole round.
        let number = unsafe { (*p_spaces).load(warrior, index as usize) };
        Address::from(number) % self.size
    }

    fn store_p_space(&mut self, index: Address, number: Address) {
        let (p_spaces, warrior) = self.p_spaces_and_warrior();
        // SAFETY: the P-spaces are borrowed mutably for the whole round.
        unsafe { (*p_spaces).store(warrior, index as usize, number as u16) }
    }
}

/// The cell or the sentinel that the process in a slot is on.
///
/// # Safety
/// The invariants of the parent module must hold for `core`, and `slot` must hold a process.
#[inline(always)]
unsafe fn cell_of(core: *mut Cell, slot: *mut Slot) -> *const Cell {
    // SAFETY: a queued address is that of a cell or a sentinel.
    unsafe {
        debug_assert!(*slot < (*header_of(core)).size + SENTINELS as Address);
        core.add(*slot as usize)
    }
}

/// The handler for the process in a slot.
///
/// # Safety
/// As for [`cell_of`].
#[inline(always)]
unsafe fn handler_of<O: TurnOrder>(core: *mut Cell, slot: *mut Slot) -> Handler<O> {
    // SAFETY: every cell names a handler.
    unsafe { *Handler::ALL.get_unchecked(usize::from((*cell_of(core, slot)).handler)) }
}

/// Plays the chain that the header describes. Returns the slot of a turn that killed its warrior, or null.
///
/// # Safety
/// The invariants of the parent module must hold for `core` and its header. `O` must suit the number of living warriors.
pub unsafe fn run<O: TurnOrder>(core: *mut Cell) -> *mut Slot {
    // SAFETY: two warriors are alive, so the first two slots hold processes.
    unsafe {
        let head = (*header_of(core)).start;
        let order = O::load(header_of(core));
        let next = handler_of(core, head.add(1));
        dispatch(core, head, order, next)
    }
}

/// The handler that looks up the right handler, for a process that is on a sentinel or whose cell has changed.
///
/// # Safety
/// As for any [`Handler`].
#[inline(never)]
unsafe fn dispatch<O: TurnOrder>(
    core: *mut Cell,
    head: *mut Slot,
    order: O,
    next: NextHandler<O>,
) -> *mut Slot {
    // SAFETY: the arguments are those of a handler.
    unsafe {
        *head = wrap(*head, (*header_of(core)).size);
        handler_of(core, head).0(core, head, order, next)
    }
}

/// The handler for the word `SPECIALISED[N]`.
///
/// # Safety
/// As for any [`Handler`].
unsafe fn specialised<O: TurnOrder, const N: usize>(
    core: *mut Cell,
    head: *mut Slot,
    order: O,
    next: NextHandler<O>,
) -> *mut Slot {
    // SAFETY: the arguments are those of a handler. A cell that names this handler is not a sentinel.
    unsafe {
        if const { !O::SPECIALISES_ALL && !is_common(SPECIALISED[N]) } {
            general(core, head, order, next)
        } else if (*cell_of(core, head)).handler == N as u16 {
            play_turn(const { SPECIALISED[N] }, core, head, order, next)
        } else {
            cold_path();
            dispatch(core, head, order, next)
        }
    }
}

/// The handler for any word, which it decodes at run time.
///
/// # Safety
/// As for any [`Handler`].
#[inline(never)]
unsafe fn general<O: TurnOrder>(
    core: *mut Cell,
    head: *mut Slot,
    order: O,
    next: NextHandler<O>,
) -> *mut Slot {
    // SAFETY: the arguments are those of a handler. A wrapped address is not that of a sentinel.
    unsafe {
        *head = wrap(*head, (*header_of(core)).size);
        play_turn((*cell_of(core, head)).word, core, head, order, next)
    }
}

/// The body of a handler: executes `word`, queues what is left of the process, and jumps to `next`.
///
/// # Safety
/// As for any [`Handler`]. Also, the process at `head` must be on a cell of the core, and not on a sentinel.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn play_turn<O: TurnOrder>(
    word: Word,
    core: *mut Cell,
    head: *mut Slot,
    mut order: O,
    next: NextHandler<O>,
) -> *mut Slot {
    // SAFETY: the queue has room for every push before `stop`. Two warriors are alive when a slot after `head` is
    // read, so it holds a process. Whatever is pushed is the address of a cell or a sentinel.
    unsafe {
        let header = header_of(core);
        let pc = *head;
        let size = (*header).size;
        let flow = step(
            &mut RawCore {
                cells: core,
                head,
                size,
            },
            pc,
            word,
        );
        let living = O::living(header);
        let processes = order.processes(header);
        // A warrior's slots lie `living` apart, so this is the first free one of its own.
        let tail = head.add(living * processes as usize);
        match flow {
            Flow::Die if processes == 1 => return head,
            Flow::Die => order = order.add_processes(header, -1),
            Flow::Go(address) => *tail = address,
            Flow::Split(target) => {
                *tail = pc + 1;
                // The new process is always written, which saves a branch. It is counted only if there is room.
                *tail.add(living) = target;
                let has_room = processes < (*header).max_processes;
                order = order.add_processes(header, has_room.into());
            }
        }
        let head = head.add(1);
        let order = order.next(header);
        if O::MAY_STOP && head == (*header).stop {
            cold_path();
            order.save(header);
            return std::ptr::null_mut();
        }
        next.0(core, head, order, handler_of(core, head.add(1)))
    }
}
