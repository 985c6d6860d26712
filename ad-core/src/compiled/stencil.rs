//! Holds back the cells of a walk whose trips overlap. Added at once, each strip would load what
//! the last has only half stored, which stalls the processor.
#![allow(clippy::needless_range_loop, reason = "an adaptor may be inlined too late to vectorise")]

use std::cell::Cell;

use super::{Cells, Course, LANES, Strip, add_number, lanes, number, update};
use crate::Tangent;
use crate::tangent::{Layout, take};

/// The trips that it holds.
const DEPTH: usize = 64;
/// The most entries that one trip may use.
const WIDEST: usize = 8;

/// What some strips have found, a column for each entry that a trip uses.
pub struct Stencil<const WIDTH: usize> {
    /// Filled from the end, with zeros on both sides.
    columns: [[f64; WIDEST + DEPTH + WIDEST]; WIDTH],
}

/// How far a [`Stencil`] is filled. Kept apart from it, this stays in registers.
#[derive(Default)]
pub struct Fullness {
    strips: usize,
    first_trip: usize,
}

impl<const WIDTH: usize> Stencil<WIDTH> {
    /// An empty one.
    pub const EMPTY: Self = Self { columns: [[0.0; WIDEST + DEPTH + WIDEST]; WIDTH] };

    /// Like [`Course::scatter`], for a stride of one. The last call must be followed by
    /// [`spill`](Self::spill).
    #[inline(always)]
    pub fn scatter<T: Tangent>(
        &mut self,
        (filled, course): (&mut Fullness, &Course<'_, T, WIDTH>),
        mut cells: Cells<T, WIDTH>,
        strip: Strip,
    ) {
        if T::LAYOUT != Layout::Scalar || strip.count < LANES {
            return course.scatter(cells, strip);
        }
        // The remainder changes nothing, but spares the bounds checks.
        let at = WIDEST + DEPTH - LANES * (1 + filled.strips % (DEPTH / LANES));
        for i in 0..WIDTH {
            lanes(|lane| self.columns[i][at + lane] = number(take(&mut cells[lane][i])));
        }
        *filled = Fullness { strips: filled.strips + 1, first_trip: strip.first };
        if filled.strips == DEPTH / LANES {
            self.spill(filled, course);
        }
    }

    /// Adds what it holds.
    #[inline(always)]
    pub fn spill<T: Tangent>(&mut self, filled: &mut Fullness, course: &Course<'_, T, WIDTH>) {
        let held = LANES * std::mem::take(&mut filled.strips).min(DEPTH / LANES);
        let (Some(span), 1..) = (course.span, held) else { return };
        let (free, len) = (DEPTH - held, held + WIDTH - 1);
        // A full one has only the zeros that it started with below it.
        if free > 0 {
            self.columns.iter_mut().for_each(|column| column[free..free + WIDEST].fill(0.0));
        }
        let entries = &span[filled.first_trip..][..len];
        let add = |entry: &Cell<T>, sum| update(entry, |entry| add_number(sum, Some(entry)));
        for strip in 0..held / LANES {
            let sums = lanes(|lane| self.sum(free + LANES * strip + lane));
            let entries = &entries[LANES * strip..][..LANES];
            lanes(|lane| add(&entries[lane], sums[lane]));
        }
        for at in held..len {
            add(&entries[at], self.sum(free + at));
        }
    }

    /// What the columns have for one entry.
    #[inline(always)]
    fn sum(&self, entry: usize) -> f64 {
        let mut sum = -0.0;
        for i in 0..WIDTH {
            sum += self.columns[i][WIDEST + entry - i];
        }
        sum
    }
}
