//! Entries and shared views of an array, in the compiled tier.
#![allow(unsafe_code)] // Only to implement `Reverse`.

use super::Strides;
use super::places::entry_at;
use super::recorded::fits;
use crate::compiled::{
    Arguments, Cotangent, Element, Flags, Pullback, Reverse, Stack, Survey, add, drain, entry,
};
use crate::tangent::{Layout, take};
use crate::{Tangent, erased};

/// The entry at a position of an array.
#[derive(Clone, Copy, Default)]
pub struct EntryAt {
    /// The count of the array's entries.
    pub len: usize,
    /// The position.
    pub position: usize,
}

impl Reverse for EntryAt {
    const LOCATES: bool = true;
    const PUSHES: bool = false;

    type Part<T: Tangent> = T;

    #[inline(always)]
    fn locate<'a, T: Tangent, P: Cotangent + ?Sized>(
        self,
        _: Option<&'a mut T>,
        first: Option<&'a mut P>,
    ) -> Option<&'a mut T> {
        erased::cast(entry_at(first, self.len, self.position)?.__bare())
    }

    #[inline(always)]
    unsafe fn reverse<const PHASE: u8>(
        self,
        _: &mut Stack,
        _: Flags,
        _: [f64; 2],
        seed: impl Tangent,
        mut arguments: impl Arguments,
    ) {
        add(seed, entry_at(arguments.split().0, self.len, self.position));
    }

    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.moves::<Seed, Element<A::First>>();
    }
}

/// A view has a cotangent of its own, which is added to its array's. That costs the view's size.
#[derive(Clone, Copy, Default)]
pub struct Viewed<const N: usize> {
    /// From the array's entries to the view's.
    pub walk: Strides<N>,
    /// The counts of the array's entries and of the view's.
    pub lens: [usize; 2],
}

impl Viewed<2> {
    /// A block of a matrix that is listed by columns, from its shape, the place of the block's
    /// first entry, and the block's shape.
    #[inline]
    pub fn block(
        (rows, columns): (usize, usize),
        (i, j): (usize, usize),
        part: (usize, usize),
    ) -> Self {
        Self {
            walk: Strides::block(j * rows + i, [1, rows], part),
            lens: [rows * columns, part.0 * part.1],
        }
    }
}

impl<const N: usize> Pullback for Viewed<N> {
    #[inline]
    fn pull<const PHASE: u8>(self, _: [f64; 2], seed: impl Tangent, mut places: impl Arguments) {
        fn scatter<const N: usize, T: Tangent, P: Cotangent + ?Sized>(
            Viewed { walk, lens }: Viewed<N>,
            mut seed: T,
            place: Option<&mut P>,
        ) {
            let (Some(place), used @ 1..) = (place, seed.__len()) else { return };
            if P::Owned::LAYOUT == Layout::Sequence && T::LAYOUT == Layout::Sequence {
                let (sums, terms) = (place.elements(lens[0]), seed.__elements(used));
                walk.each(|_, [whole, own]| {
                    if let Some(term) = terms.get_mut(own) {
                        add(take(term), Some(&mut sums[whole]));
                    }
                });
            } else {
                walk.each(|_, [whole, own]| {
                    if let Some(term) = entry_at(Some(&mut seed), lens[1], own) {
                        add(take(term), entry_at(Some(&mut *place), lens[0], whole));
                    }
                });
            }
        }
        scatter(self, seed, places.split().0);
    }

    fn survey<Seed: Tangent, A: Arguments>(survey: &mut Survey) {
        fits::<A::First>(survey);
    }
}

/// The result is the entries of the first argument's `count` rows, each of length `N`, end to end.
#[derive(Clone, Copy, Default)]
pub struct Joined<const N: usize>(pub usize);

impl<const N: usize> Pullback for Joined<N> {
    #[inline]
    fn pull<const PHASE: u8>(
        self,
        _: [f64; 2],
        mut seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        let mut rows = places.split().0;
        for (row, column) in
            (0..self.0).rev().flat_map(|row| (0..N).map(move |column| (row, column)))
        {
            let term = drain(entry_at(Some(&mut seed), self.0 * N, row * N + column));
            add(term, entry(entry(rows.as_deref_mut(), row), column));
        }
    }
}
