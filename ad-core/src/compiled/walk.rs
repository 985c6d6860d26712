//! Entries that a loop goes through at a steady pace. Their bounds are checked once, before it.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::{Cells, Cotangent, Element, Kind, LANES, Stack, Strip, cells, range};
use crate::rules::Key;
use crate::tangent::take;
use crate::{Tangent, erased};

/// Where the trips of a loop are in a sequence. The arithmetic wraps, so a stride can be negative.
#[derive(Clone, Copy)]
pub struct Walk<const WIDTH: usize> {
    first: usize,
    stride: usize,
    trips: usize,
}

impl<const WIDTH: usize> Walk<WIDTH> {
    /// Trip `t` uses `WIDTH` entries, from `first + stride * t` on. There is at least one trip.
    #[inline(always)]
    pub fn new(first: usize, stride: usize, trips: usize) -> Self {
        Self { first, stride, trips }
    }

    #[inline(always)]
    fn descends(self) -> bool {
        self.stride.cast_signed() < 0
    }

    #[inline(always)]
    fn step(self) -> usize {
        self.stride.cast_signed().unsigned_abs()
    }

    /// The first entry that any trip uses, and how many there are to the last.
    #[inline(always)]
    fn span(self) -> (usize, usize) {
        let reach = self.step().saturating_mul(self.trips.wrapping_sub(1));
        let start = if self.descends() { self.first.wrapping_sub(reach) } else { self.first };
        (start, reach.saturating_add(WIDTH))
    }

    /// The length that a sequence needs.
    #[inline(always)]
    pub fn end(self) -> usize {
        self.span().0.wrapping_add(self.span().1)
    }

    /// Where a trip is in the span.
    #[inline(always)]
    fn offset(self, trip: usize) -> usize {
        self.step() * if self.descends() { self.trips - 1 - trip } else { trip }
    }

    /// Whether no two trips use the same entry.
    #[inline(always)]
    pub fn is_spaced(self) -> bool {
        self.step() >= WIDTH
    }

    /// Whether two walks stay clear of each other.
    #[inline(always)]
    pub fn avoids<const OTHER: usize>(self, other: Walk<OTHER>) -> bool {
        self.end() <= other.span().0 || other.end() <= self.span().0
    }

    /// This walk in some cotangents from [`share`].
    #[inline(always)]
    pub fn over<T>(self, entries: Option<&[Cell<T>]>) -> Course<'_, T, WIDTH> {
        let (start, len) = self.span();
        Course { walk: self, span: entries.map(|entries| &entries[start..][..len]) }
    }
}

/// The first `len` entries of a place, for several walks.
#[inline(always)]
pub fn share<P: Cotangent + ?Sized>(
    place: Option<&mut P>,
    len: usize,
) -> Option<&[Cell<Element<P>>]> {
    Some(Cell::from_mut(range(place, 0, len)?).as_slice_of_cells())
}

/// The cotangents on a walk. Those of a constant are nowhere.
pub struct Course<'a, T, const WIDTH: usize> {
    walk: Walk<WIDTH>,
    pub(super) span: Option<&'a [Cell<T>]>,
}

impl<T: Tangent, const WIDTH: usize> Course<'_, T, WIDTH> {
    /// Visits each entry that a strip uses, with its lane and its column.
    #[inline(always)]
    fn visit(&self, strip: Strip, mut visit: impl FnMut(&Cell<T>, usize, usize)) {
        let Some(span) = self.span else { return };
        assert!(strip.first < self.walk.trips && strip.count <= self.walk.trips - strip.first);
        for lane in 0..LANES.min(strip.count) {
            for column in 0..WIDTH {
                // SAFETY: the span has `WIDTH` entries from the offset of each trip of the walk.
                let entry =
                    unsafe { span.get_unchecked(self.walk.offset(strip.first + lane) + column) };
                visit(entry, lane, column);
            }
        }
    }

    /// Copies what a strip will change.
    #[inline(always)]
    pub fn gather(&self, strip: Strip) -> Cells<T, WIDTH> {
        let mut cells: Cells<T, WIDTH> = cells();
        self.visit(strip, |entry, lane, column| {
            update(entry, |entry| cells[lane][column] = entry.clone());
        });
        cells
    }

    /// Writes that back.
    #[inline(always)]
    pub fn store(&self, mut cells: Cells<T, WIDTH>, strip: Strip) {
        self.visit(strip, |entry, lane, column| entry.set(take(&mut cells[lane][column])));
    }

    /// Adds what a strip has found.
    #[inline(always)]
    pub fn scatter(&self, mut cells: Cells<T, WIDTH>, strip: Strip) {
        self.visit(strip, |entry, lane, column| {
            update(entry, |entry| entry.__add(take(&mut cells[lane][column])));
        });
    }
}

#[inline(always)]
pub(super) fn update<T: Tangent>(cell: &Cell<T>, change: impl FnOnce(&mut T)) {
    let mut entry = cell.replace(T::__zero());
    change(&mut entry);
    cell.set(entry);
}

/// The numbers that a load gave, whether they are still in an argument or were stored. So the loop
/// has no branch on that.
#[derive(Clone, Copy)]
pub struct Reader<L> {
    first: *const L,
    /// In bytes.
    stride: isize,
}

impl<L: Copy> Reader<L> {
    /// For a walk in a sequence, if its entries are the numbers.
    #[inline(always)]
    pub fn of_entries<K: Kind<Lite = L>, T>(
        _: Key<K>,
        entries: &[T],
        walk: Walk<1>,
    ) -> Option<Self> {
        if !erased::same::<T, L>() || size_of::<L>() == 0 {
            return None;
        }
        let (start, len) = walk.span();
        let first = entries[start..][..len].as_ptr().wrapping_add(walk.offset(0)).cast();
        let stride = walk.stride.wrapping_mul(size_of::<L>()).cast_signed();
        Some(Self { first, stride })
    }

    /// For an entry of one record of each of the last `trips`, if a trip is known to push
    /// `trip_words`. That record ends `depth` words below the end of its trip.
    #[inline(always)]
    pub fn of_records<R: Default>(
        _: Key<R>,
        entry: impl Fn(&R) -> &L,
        stack: &Stack,
        (trips, trip_words, depth): (usize, Option<usize>, usize),
    ) -> Option<Self> {
        let (blank, trip_words) = (R::default(), trip_words?);
        let offset = std::ptr::from_ref(entry(&blank)).addr() - (&raw const blank).addr();
        let record = stack.record::<R>((trips - 1) * trip_words + depth);
        let stride = (trip_words * size_of::<u64>()).cast_signed();
        Some(Self { first: record.wrapping_byte_add(offset).cast(), stride })
    }

    /// The number of one trip.
    ///
    /// # Safety
    /// The loop has that trip, and what this was made of is still there, unchanged. Records are as
    /// it was told.
    #[inline(always)]
    pub unsafe fn get(self, trip: usize) -> L {
        // SAFETY: the entries were checked for each trip, and the caller answers for the records.
        unsafe { self.first.byte_offset(self.stride * trip.cast_signed()).read_unaligned() }
    }
}
