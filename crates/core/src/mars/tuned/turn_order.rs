//! Whose turn it is, and how many processes each warrior has.

use std::hint::select_unpredictable;

use super::layout::Header;

/// The state that handlers pass to each other in one register. Duels and melees each have their own kind.
///
/// A header is *valid* if it can be read and written, and its `living` is from 2 to the length of its `process_counts`.
pub trait TurnOrder: Copy + 'static {
    /// Whether the rarer words get specialised handlers too.
    const SPECIALISES_ALL: bool;
    /// Whether a chain can stop after this turn.
    const MAY_STOP: bool;
    /// The state for the following turn.
    type Next: TurnOrder;

    /// The state for the first turn of a chain, which is mover 0's.
    ///
    /// # Safety
    /// `header` must be valid.
    unsafe fn load(header: *mut Header) -> Self;

    /// Leaves each mover's number of processes in the header, at the end of a chain.
    ///
    /// # Safety
    /// `header` must be valid.
    unsafe fn save(self, header: *mut Header);

    /// The number of living warriors.
    ///
    /// # Safety
    /// `header` must be valid.
    unsafe fn living(header: *mut Header) -> usize;

    /// The number of processes of the warrior whose turn it is.
    ///
    /// # Safety
    /// `header` must be valid, and the one that the chain's state was loaded from.
    unsafe fn processes(self, header: *mut Header) -> u32;

    /// Changes the number of processes of the warrior whose turn it is.
    ///
    /// # Safety
    /// `header` must be valid, and the one that the chain's state was loaded from.
    unsafe fn add_processes(self, header: *mut Header, change: i32) -> Self;

    /// Passes the turn to the next mover.
    ///
    /// # Safety
    /// `header` must be valid, and the one that the chain's state was loaded from.
    unsafe fn next(self, header: *mut Header) -> Self::Next;
}

/// The process counts of both movers: mover 0's in the low 32 bits, and mover 1's in the high 32 bits.
///
/// Whose turn it is belongs to the type. So each mover has handlers of its own, whose jumps are predicted better.
#[derive(Clone, Copy)]
pub struct Duel<const MOVER: u32 = 0, const OTHER: u32 = 1>(u64);

impl<const MOVER: u32, const OTHER: u32> TurnOrder for Duel<MOVER, OTHER> {
    const SPECIALISES_ALL: bool = true;
    const MAY_STOP: bool = MOVER == 1;
    type Next = Duel<OTHER, MOVER>;

    unsafe fn load(header: *mut Header) -> Self {
        // SAFETY: the header is valid.
        unsafe {
            let low = u64::from((*header).process_counts[0]);
            let high = u64::from((*header).process_counts[1]);
            Self(low | (high << 32))
        }
    }

    #[inline(always)]
    unsafe fn save(self, header: *mut Header) {
        // SAFETY: the header is valid.
        unsafe {
            (*header).process_counts[0] = self.0 as u32;
            (*header).process_counts[1] = (self.0 >> 32) as u32;
        }
    }

    #[inline(always)]
    unsafe fn living(_: *mut Header) -> usize {
        2
    }

    #[inline(always)]
    unsafe fn processes(self, _: *mut Header) -> u32 {
        (self.0 >> (32 * MOVER)) as u32
    }

    #[inline(always)]
    unsafe fn add_processes(self, _: *mut Header, change: i32) -> Self {
        let shifted = i64::from(change) << (32 * MOVER);
        Self(self.0.wrapping_add_signed(shifted))
    }

    #[inline(always)]
    unsafe fn next(self, _: *mut Header) -> Self::Next {
        Duel(self.0)
    }
}

/// The mover whose turn it is. The process counts stay in the header.
#[derive(Clone, Copy)]
pub struct Melee {
    mover: usize,
}

impl Melee {
    /// Where the header keeps this mover's number of processes.
    ///
    /// # Safety
    /// `header` must be valid, and the one that the chain's state was loaded from.
    #[inline(always)]
    unsafe fn process_count(self, header: *mut Header) -> *mut u32 {
        // SAFETY: a mover is below the number of living warriors, and the array has room for all of those.
        unsafe {
            (&raw mut (*header).process_counts)
                .cast::<u32>()
                .add(self.mover)
        }
    }
}

impl TurnOrder for Melee {
    const SPECIALISES_ALL: bool = false;
    const MAY_STOP: bool = true;
    type Next = Self;

    unsafe fn load(_: *mut Header) -> Self {
        Self { mover: 0 }
    }

    #[inline(always)]
    unsafe fn save(self, _: *mut Header) {}

    #[inline(always)]
    unsafe fn living(header: *mut Header) -> usize {
        // SAFETY: the header is valid.
        unsafe { (*header).living }
    }

    #[inline(always)]
    unsafe fn processes(self, header: *mut Header) -> u32 {
        // SAFETY: the header is valid.
        unsafe { *self.process_count(header) }
    }

    #[inline(always)]
    unsafe fn add_processes(self, header: *mut Header, change: i32) -> Self {
        // SAFETY: the header is valid.
        unsafe {
            let count = self.processes(header).wrapping_add_signed(change);
            *self.process_count(header) = count;
        }
        self
    }

    #[inline(always)]
    unsafe fn next(self, header: *mut Header) -> Self {
        let following = self.mover + 1;
        // SAFETY: the header is valid.
        let living = unsafe { Self::living(header) };
        Self {
            mover: select_unpredictable(following == living, 0, following),
        }
    }
}
