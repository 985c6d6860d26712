//! Reverses a loop several trips at a time, so that the optimiser can use vector instructions.
//!
//! The trips of one *strip* work on cells of their own, which nothing else can alias.

use super::{Cotangent, Element, Kind, Lite, add};
use crate::Tangent;
use crate::rules::Key;

/// The trips in a full strip.
pub(super) const LANES: usize = 4;

/// For each lane, the cotangents of `WIDTH` neighbouring entries.
pub type Cells<T, const WIDTH: usize> = [[T; WIDTH]; LANES];

/// Like `array::from_fn`, which is not always inlined.
#[inline(always)]
pub(super) fn lanes<T>(mut make: impl FnMut(usize) -> T) -> [T; LANES] {
    [make(0), make(1), make(2), make(3)]
}

/// Some trips that follow each other.
#[derive(Clone, Copy)]
pub struct Strip {
    pub(super) first: usize,
    /// One, or `LANES`.
    pub(super) count: usize,
}

// A debug build has one copy of a loop's body, as more would only slow it down.
impl Strip {
    /// The first trip of all.
    pub const FIRST: Self = Self { first: 0, count: 1 };

    /// Undoes a loop, last trips first.
    #[inline(always)]
    pub fn each(trips: usize, mut undo: impl FnMut(Self)) {
        let mut first = trips;
        while first >= LANES || cfg!(debug_assertions) && first > 0 {
            let count = if first >= LANES { LANES } else { 1 };
            first -= count;
            undo(Self { first, count });
        }
        #[cfg(not(debug_assertions))]
        while first > 0 {
            first -= 1;
            undo(Self { first, count: 1 });
        }
    }

    /// Undoes each of its trips, last first, given the lane and the trip.
    #[inline(always)]
    pub fn each_lane(self, mut undo: impl FnMut(usize, usize)) {
        #[cfg(debug_assertions)]
        for lane in (0..self.count).rev() {
            undo(lane, self.first + lane);
        }
        #[cfg(not(debug_assertions))]
        {
            if self.count == LANES {
                undo(3, self.first + 3);
                undo(2, self.first + 2);
                undo(1, self.first + 1);
            }
            undo(0, self.first);
        }
    }
}

/// Cells that hold zero.
#[inline(always)]
pub fn cells<T: Tangent>() -> [T; LANES] {
    lanes(|_| T::__zero())
}

/// The first lane's cells, with the others' added.
#[inline(always)]
pub fn fold_lanes<T: Tangent>(cells: [T; LANES]) -> [T; LANES] {
    let [mut a, mut b, c, d] = cells;
    a.__add(c);
    b.__add(d);
    a.__add(b);
    [a, T::__zero(), T::__zero(), T::__zero()]
}

/// Adds up the lanes of a place that every trip adds to.
#[inline(always)]
pub fn add_lanes<P: Cotangent + ?Sized>(lanes: [P::Owned; LANES], place: Option<&mut P>) {
    let [sum, ..] = fold_lanes(lanes);
    add(sum, place);
}

const fn is_small<T>() -> bool {
    !std::mem::needs_drop::<T>() && size_of::<T>() <= 8 * size_of::<f64>()
}

/// Whether a cell can stand for the place at no great cost.
#[inline(always)]
pub fn fits_cell<P: Cotangent + ?Sized>(_: Option<&mut P>) -> bool {
    is_small::<P::Owned>()
}

/// Whether the place can be set aside at no great cost.
#[inline(always)]
pub fn is_movable<P: Cotangent + ?Sized>(_: Option<&mut P>) -> bool {
    P::IS_WHOLE && size_of::<P::Owned>() <= 64 * size_of::<f64>()
}

/// Whether cells can stand for the place's entries.
#[inline(always)]
pub fn entries_fit_cells<P: Cotangent + ?Sized>(_: Option<&mut P>) -> bool {
    is_small::<Element<P>>()
}

/// Whether arithmetic on the value is std's, on integers.
#[inline(always)]
pub fn is_integer<L: Lite>(_: L) -> bool {
    L::NUMBER && !L::FLOAT
}

/// Whether a method with a float's name is the float's.
#[inline(always)]
pub fn is_float<K: Kind>(_: Key<K>) -> bool {
    K::Lite::FLOAT
}
