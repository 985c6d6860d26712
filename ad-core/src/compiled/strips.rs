//! Reverses a loop several trips at a time, so that the optimiser can use vector instructions.
//!
//! The trips of one *strip* work on cells of their own, which nothing else can alias. Bounds are
//! checked when the cells are filled and when they are added to their places, once for all lanes.

use std::array;

use super::{Cotangent, Element, Kind, Lite, Probed, add, convert, range};
use crate::rules::Key;
use crate::tangent::take;
use crate::{Differentiable, Tangent};

/// The trips in a strip.
pub const LANES: usize = 4;

/// For each lane, the cotangents of `WIDTH` neighbouring entries.
pub type Cells<T, const WIDTH: usize> = [[T; WIDTH]; LANES];

/// Undoes the trips of a strip, last first.
#[inline(always)]
pub fn each_lane(mut undo: impl FnMut(usize)) {
    // Four copies would only slow a debug build down.
    #[cfg(debug_assertions)]
    (0..LANES).rev().for_each(&mut undo);
    #[cfg(not(debug_assertions))]
    let [(), (), (), ()]: [(); LANES] = [undo(3), undo(2), undo(1), undo(0)];
}

/// Where the trips of a loop are in a sequence. The arithmetic wraps, so a stride can be negative.
#[derive(Clone, Copy)]
pub struct Walk<const WIDTH: usize> {
    first: usize,
    stride: usize,
}

impl<const WIDTH: usize> Walk<WIDTH> {
    /// Trip `t` uses `WIDTH` entries, from `first + stride * t` on.
    #[inline(always)]
    pub fn new(first: usize, stride: usize) -> Self {
        Self { first, stride }
    }

    #[inline(always)]
    fn step(self) -> usize {
        self.stride.cast_signed().unsigned_abs()
    }

    /// The bounds of what `count` trips from `trip` on use.
    #[inline(always)]
    fn span(self, trip: usize, count: usize) -> (usize, usize) {
        let lowest = if self.stride.cast_signed() < 0 { trip + count - 1 } else { trip };
        let start = self.first.wrapping_add(self.stride.wrapping_mul(lowest));
        (start, start.wrapping_add(self.step().wrapping_mul(count - 1)).wrapping_add(WIDTH))
    }

    /// Where a lane is in the span of its strip.
    #[inline(always)]
    fn offset(self, lane: usize) -> usize {
        self.step() * if self.stride.cast_signed() < 0 { LANES - 1 - lane } else { lane }
    }

    /// Whether no two trips use the same entry.
    #[inline(always)]
    pub fn is_spaced(self) -> bool {
        self.step() >= WIDTH
    }

    /// Whether two walks of this many trips stay clear of each other.
    #[inline(always)]
    pub fn avoids<const OTHER: usize>(self, other: Walk<OTHER>, trips: usize) -> bool {
        let (own, other) = (self.span(0, trips), other.span(0, trips));
        own.1 <= other.0 || other.1 <= own.0
    }

    /// Visits each entry that the strip at `trip` uses, with its lane and its column.
    #[inline(always)]
    fn visit<P: Cotangent + ?Sized>(
        self,
        (place, trip): (Option<&mut P>, usize),
        mut visit: impl FnMut(&mut Element<P>, usize, usize),
    ) {
        let (start, end) = self.span(trip, LANES);
        let Some(entries) = range(place, start, end) else { return };
        for lane in 0..LANES {
            for column in 0..WIDTH {
                visit(&mut entries[self.offset(lane) + column], lane, column);
            }
        }
    }

    /// Copies what the strip at `trip` will change.
    #[inline(always)]
    pub fn gather<P: Cotangent + ?Sized>(
        self,
        place: Option<&mut P>,
        trip: usize,
    ) -> Cells<Element<P>, WIDTH> {
        let mut cells: Cells<Element<P>, WIDTH> = Tangent::__zero();
        self.visit((place, trip), |entry, lane, column| cells[lane][column] = entry.clone());
        cells
    }

    /// Writes that back.
    #[inline(always)]
    pub fn store<P: Cotangent + ?Sized>(
        self,
        mut cells: Cells<Element<P>, WIDTH>,
        place: Option<&mut P>,
        trip: usize,
    ) {
        self.visit((place, trip), |entry, lane, column| *entry = take(&mut cells[lane][column]));
    }

    /// Adds what the strip at `trip` has found.
    #[inline(always)]
    pub fn scatter<P: Cotangent + ?Sized>(
        self,
        mut cells: Cells<Element<P>, WIDTH>,
        place: Option<&mut P>,
        trip: usize,
    ) {
        self.visit((place, trip), |entry, lane, column| {
            entry.__add(take(&mut cells[lane][column]));
        });
    }
}

impl Walk<1> {
    /// Reads the numbers of the strip at `trip`, if the entries are numbers.
    #[inline(always)]
    pub fn read<K: Kind, T: Differentiable>(
        self,
        _: Key<K>,
        entries: &[T],
        trip: usize,
    ) -> Option<[K::Lite; LANES]> {
        if !T::Lite::NUMBER {
            return None;
        }
        let (start, end) = self.span(trip, LANES);
        let entries = &entries[start..end];
        Some(array::from_fn(|lane| convert(entries[self.offset(lane)].__lite())))
    }
}

/// Cells that hold zero.
#[inline(always)]
pub fn cells<T: Tangent>() -> [T; LANES] {
    Tangent::__zero()
}

/// Adds up the lanes of a place that every trip adds to.
#[inline(always)]
pub fn add_lanes<P: Cotangent + ?Sized>(lanes: [P::Owned; LANES], place: Option<&mut P>) {
    let [mut a, mut b, c, d] = lanes;
    a.__add(c);
    b.__add(d);
    a.__add(b);
    add(a, place);
}

const fn is_small<T>() -> bool {
    !std::mem::needs_drop::<T>() && size_of::<T>() <= 8 * size_of::<f64>()
}

/// Whether a cell can stand for the place at no great cost.
#[inline(always)]
pub fn fits_cell<P: Cotangent + ?Sized>(_: Option<&mut P>) -> bool {
    is_small::<P::Owned>()
}

/// The same for the place's entries.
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

/// The trips that a [`Stencil`] holds.
const DEPTH: usize = 64;
/// The most entries that one trip of a walk may use.
const WIDEST: usize = 8;

/// Holds back the cells of a walk whose trips overlap. Added at once, each strip would load what
/// the last has only half stored, which stalls the processor.
pub struct Stencil<T, const WIDTH: usize> {
    /// Filled from the end, with zeros on both sides.
    columns: [[T; WIDEST + DEPTH + WIDEST]; WIDTH],
    free: usize,
}

impl<T: Tangent, const WIDTH: usize> Stencil<T, WIDTH> {
    /// An empty one.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { columns: Tangent::__zero(), free: DEPTH }
    }

    /// Takes the cells of a strip, and gives whether it is now full.
    #[inline(always)]
    pub fn hold(&mut self, mut cells: Cells<T, WIDTH>) -> bool {
        // The remainder changes nothing, but spares the bounds checks.
        self.free = (self.free / LANES - 1) % (DEPTH / LANES) * LANES;
        for (i, column) in self.columns.iter_mut().enumerate() {
            for (lane, cells) in cells.iter_mut().enumerate() {
                column[WIDEST + self.free + lane] = take(&mut cells[i]);
            }
        }
        self.free == 0
    }

    /// Adds what it holds, which starts at `trip` of a walk with a stride of one.
    #[inline(always)]
    pub fn spill<P: Cotangent<Owned: Tangent<Element = T>> + ?Sized>(
        &mut self,
        walk: Walk<WIDTH>,
        place: Option<&mut P>,
        trip: usize,
    ) {
        let free = std::mem::replace(&mut self.free, DEPTH);
        if free >= DEPTH {
            return;
        }
        let (start, len) = (walk.first.wrapping_add(trip), DEPTH - free + WIDTH - 1);
        let Some(entries) = range(place, start, start + len) else { return };
        for column in &mut self.columns {
            column[free..free + WIDEST].fill(T::__zero());
        }
        let columns: [_; WIDTH] = array::from_fn(|i| &self.columns[i][WIDEST + free - i..][..len]);
        for (at, entry) in entries[..len].iter_mut().enumerate() {
            let mut sum = T::__zero();
            columns.iter().for_each(|column| sum.__add(column[at].clone()));
            entry.__add(sum);
        }
    }
}

/// One of std's sequences whose entries lie side by side.
pub trait Contiguous {
    /// An entry.
    type Entry;
    /// All of them.
    fn entries(&self) -> &[Self::Entry];
}

macro_rules! contiguous {
    ($([$($generics:tt)*] $type:ty => $entry:ty, |$this:ident| $entries:expr;)*) => {$(
        impl<$($generics)*> Contiguous for $type {
            type Entry = $entry;
            #[inline(always)]
            fn entries(&self) -> &[$entry] {
                let $this = self;
                $entries
            }
        }
    )*};
}
contiguous! {
    [T] [T] => T, |slice| slice;
    [T] Vec<T> => T, |vector| vector;
    [T, const N: usize] [T; N] => T, |array| array;
    [S: Contiguous + ?Sized] &S => S::Entry, |target| S::entries(target);
    [S: Contiguous + ?Sized] Box<S> => S::Entry, |target| S::entries(target);
}

/// Finds the entries of a [`Probed`] value. Any other than a [`Contiguous`] one has no numbers.
pub trait FindEntries<'a> {
    /// An entry.
    type Entry;
    /// Does so.
    fn __contiguous(&self) -> &'a [Self::Entry];
}

impl<'a, S: Contiguous<Entry: Differentiable> + ?Sized> FindEntries<'a> for Probed<'a, S> {
    type Entry = S::Entry;
    #[inline(always)]
    fn __contiguous(&self) -> &'a [S::Entry] {
        self.0.entries()
    }
}

impl<'a, T: ?Sized> FindEntries<'a> for &Probed<'a, T> {
    type Entry = ();
    #[inline(always)]
    fn __contiguous(&self) -> &'a [()] {
        &[]
    }
}
