//! Holds back the cells of a walk whose trips overlap. Added at once, each strip would load what
//! the last has only half stored, which stalls the processor.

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
        for (i, column) in self.columns.iter_mut().enumerate() {
            let numbers = lanes(|lane| number(take(&mut cells[lane][i])));
            column[at..at + LANES].copy_from_slice(&numbers);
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
        let sum = |at: usize| {
            let terms = self.columns.iter().enumerate();
            terms.fold(-0.0, |sum, (i, column)| sum + column[WIDEST + free + at - i])
        };
        let add = |entry: &Cell<T>, sum| update(entry, |entry| add_number(sum, Some(entry)));
        let (strips, rest) = span[filled.first_trip..][..len].as_chunks::<LANES>();
        for (i, strip) in strips.iter().enumerate() {
            let sums = lanes(|lane| sum(LANES * i + lane));
            strip.iter().zip(sums).for_each(|(entry, sum)| add(entry, sum));
        }
        (len / LANES * LANES..).zip(rest).for_each(|(at, entry)| add(entry, sum(at)));
    }
}
