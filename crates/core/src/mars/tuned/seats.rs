//! Whose turn it is, and how many processes each warrior has.

use super::chain::Header;

/// What handlers pass along in one register. Seat `n` is the warrior of the `n`th slot of the chain.
///
/// Each method needs `header` to be valid.
pub trait Seats: Copy + 'static {
    /// Whether rare words too get handlers of their own.
    const SPECIALISES_ALL: bool;
    /// Whether a chain can stop after this turn.
    const MAY_STOP: bool;
    type Next: Seats;

    /// Starts at seat 0.
    unsafe fn take(header: *mut Header) -> Self;
    /// Leaves the counts in the header, by seat, after a whole number of cycles.
    unsafe fn leave(self, header: *mut Header);
    unsafe fn living(header: *mut Header) -> usize;
    /// The processes of the warrior to move.
    unsafe fn count(self, header: *mut Header) -> u32;
    unsafe fn add(self, header: *mut Header, change: i32) -> Self;
    unsafe fn next(self, header: *mut Header) -> Self::Next;
}

/// The counts of both seats. Each seat is a type, and so has handlers of its own, whose jumps predict better.
#[derive(Clone, Copy)]
pub struct Duel<const MOVER: u32 = 0, const OTHER: u32 = 1>(u64);

impl<const MOVER: u32, const OTHER: u32> Seats for Duel<MOVER, OTHER> {
    const SPECIALISES_ALL: bool = true;
    const MAY_STOP: bool = MOVER == 1;
    type Next = Duel<OTHER, MOVER>;

    unsafe fn take(header: *mut Header) -> Self {
        // SAFETY: the header is valid.
        Self(unsafe { u64::from((*header).counts[0]) | u64::from((*header).counts[1]) << 32 })
    }

    #[inline(always)]
    unsafe fn leave(self, header: *mut Header) {
        // SAFETY: the header is valid.
        unsafe {
            [(*header).counts[0], (*header).counts[1]] = [self.0 as u32, (self.0 >> 32) as u32]
        }
    }

    #[inline(always)]
    unsafe fn living(_: *mut Header) -> usize {
        2
    }

    #[inline(always)]
    unsafe fn count(self, _: *mut Header) -> u32 {
        (self.0 >> (32 * MOVER)) as u32
    }

    #[inline(always)]
    unsafe fn add(self, _: *mut Header, change: i32) -> Self {
        Self(
            self.0
                .wrapping_add_signed(i64::from(change) << (32 * MOVER)),
        )
    }

    #[inline(always)]
    unsafe fn next(self, _: *mut Header) -> Self::Next {
        Duel(self.0)
    }
}

/// The seat of the warrior to move. The counts stay in the header.
#[derive(Clone, Copy)]
pub struct Melee(usize);

impl Melee {
    #[inline(always)]
    unsafe fn place(self, header: *mut Header) -> *mut u32 {
        // SAFETY: a seat is below the number of the living, for whom there is room.
        unsafe { (&raw mut (*header).counts).cast::<u32>().add(self.0) }
    }
}

impl Seats for Melee {
    const SPECIALISES_ALL: bool = false;
    const MAY_STOP: bool = true;
    type Next = Self;

    unsafe fn take(_: *mut Header) -> Self {
        Self(0)
    }

    #[inline(always)]
    unsafe fn leave(self, _: *mut Header) {}

    #[inline(always)]
    unsafe fn living(header: *mut Header) -> usize {
        // SAFETY: the header is valid.
        unsafe { (*header).living }
    }

    #[inline(always)]
    unsafe fn count(self, header: *mut Header) -> u32 {
        // SAFETY: the header is valid.
        unsafe { *self.place(header) }
    }

    #[inline(always)]
    unsafe fn add(self, header: *mut Header, change: i32) -> Self {
        // SAFETY: the header is valid.
        unsafe { *self.place(header) = self.count(header).wrapping_add_signed(change) };
        self
    }

    #[inline(always)]
    unsafe fn next(self, header: *mut Header) -> Self {
        // SAFETY: the header is valid.
        Self(std::hint::select_unpredictable(
            self.0 + 1 == unsafe { Self::living(header) },
            0,
            self.0 + 1,
        ))
    }
}
