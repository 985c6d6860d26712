//! The compiled tier's cotangents, as lists of floats.
//!
//! A cotangent starts with no shape. Whoever adds to it knows only a count of floats, so it grows
//! as a plain list, and takes its shape when it is added to a tangent that has one.

use super::Place;
use crate::compiled::{Arguments, Cotangent, Element, add_number, drain, entry};
use crate::tangent::Layout;
use crate::{Tangent, erased};

/// Room for floats that a place does not hold as a slice of `f64`.
#[derive(Default)]
pub(super) struct Spare {
    few: [f64; 4],
    many: Vec<f64>,
}

impl Spare {
    #[inline(always)]
    fn floats(&mut self, len: usize) -> &mut [f64] {
        if len <= self.few.len() {
            return &mut self.few[..len];
        }
        self.many.resize(len, 0.0);
        &mut self.many
    }

    /// The first `len` floats of a cotangent.
    #[inline(always)]
    pub(super) fn read<'a, T: Tangent>(&'a mut self, seed: &'a mut T, len: usize) -> &'a [f64] {
        let len = known_len::<T>(len);
        if is_slice::<T>() {
            return erased::cast_slice(seed.__elements(len)).expect("those are its entries");
        }
        if has_run(seed, len) {
            return run(seed, len).expect("it has just been seen");
        }
        let floats = self.floats(len);
        let mut unset = floats.iter_mut();
        seed.__each(&mut |number| unset.next().into_iter().for_each(|float| *float = *number));
        floats
    }

    /// What to add to in the place of `place`, which must then be given to `close`.
    #[inline(always)]
    fn open<'a, P: Cotangent + ?Sized>(
        &'a mut self,
        place: Option<&'a mut P>,
        len: usize,
    ) -> Place<'a> {
        let (place, len) = (place.filter(|_| P::Owned::NUMBERS)?, known_len::<P::Owned>(len));
        if is_slice::<P::Owned>() {
            erased::cast_slice(place.elements(len))
        } else if place.whole::<P::Owned>().is_some_and(|whole| has_run(whole, len)) {
            run(place.whole::<P::Owned>()?, len)
        } else {
            Some(self.floats(len))
        }
    }

    #[inline(always)]
    fn close<P: Cotangent + ?Sized>(&mut self, place: Option<&mut P>, len: usize) {
        let Some(place) = place.filter(|_| P::Owned::NUMBERS && !is_slice::<P::Owned>()) else {
            return;
        };
        let len = known_len::<P::Owned>(len);
        if place.whole::<P::Owned>().is_some_and(|whole| has_run(whole, len)) {
            return;
        }
        let mut terms = self.floats(len).iter();
        let mut add = |number: &mut f64| *number += terms.next().unwrap_or(&0.0);
        if P::Owned::LAYOUT == Layout::Sequence {
            place.elements(len).iter_mut().for_each(|entry| entry.__each(&mut add));
        } else if let Some(whole) = place.whole::<P::Owned>() {
            whole.__entry(len, 0);
            whole.__each(&mut add);
        }
    }
}

#[inline(always)]
fn is_slice<T: Tangent>() -> bool {
    T::LAYOUT == Layout::Sequence && erased::same::<T::Element, f64>()
}

#[inline(always)]
fn run<T: Tangent>(array: &mut T, len: usize) -> Option<&mut [f64]> {
    erased::cast_slice(array.__run(len)?)
}

#[inline(always)]
fn has_run<T: Tangent>(array: &mut T, len: usize) -> bool {
    run(array, len).is_some()
}

/// `len`, as a constant if the type fixes it. Loops over a small vector are then unrolled.
#[inline(always)]
fn known_len<T: Tangent>(len: usize) -> usize {
    match T::LAYOUT {
        Layout::Scalar => 1,
        _ => T::FLOATS.unwrap_or(len),
    }
}

/// The entry at a position, in the place of an array that has `len` of them.
#[inline(always)]
pub(super) fn entry_at<P: Cotangent + ?Sized>(
    place: Option<&mut P>,
    len: usize,
    position: usize,
) -> Option<&mut Element<P>> {
    match P::Owned::LAYOUT {
        Layout::Sequence => entry(place, position),
        _ => place?.whole::<P::Owned>()?.__entry(len, position),
    }
}

/// Says which of a call's arguments are the operands.
pub trait Wiring: 'static {
    /// The position of the first.
    const POSITION: u32 = 0;

    /// Lets `pull` add to their cotangents. It is also given their counts of floats.
    fn lend(
        arguments: &mut impl Arguments,
        counts: [usize; 2],
        pull: impl FnOnce([usize; 2], Place<'_>, Place<'_>),
    );
}

/// The first two.
pub struct First;

impl Wiring for First {
    #[inline(always)]
    fn lend(
        arguments: &mut impl Arguments,
        [a, b]: [usize; 2],
        pull: impl FnOnce([usize; 2], Place<'_>, Place<'_>),
    ) {
        let (mut first, rest) = arguments.split();
        let (mut second, mut spares) = (rest.split().0, <[Spare; 2]>::default());
        let [one, other] = &mut spares;
        let (da, db) = (one.open(first.as_deref_mut(), a), other.open(second.as_deref_mut(), b));
        let counts = [da.as_ref().map_or(a, |da| da.len()), db.as_ref().map_or(b, |db| db.len())];
        pull(counts, da, db);
        one.close(first, a);
        other.close(second, b);
    }
}

/// Those that `W` says, after one that is no operand.
pub struct After<W>(W);

impl<W: Wiring> Wiring for After<W> {
    const POSITION: u32 = W::POSITION + 1;

    #[inline(always)]
    fn lend(
        arguments: &mut impl Arguments,
        counts: [usize; 2],
        pull: impl FnOnce([usize; 2], Place<'_>, Place<'_>),
    ) {
        W::lend(arguments.split().1, counts, pull);
    }
}

/// Each of `N` arguments is one float of the only operand.
pub struct Scalars<const N: usize>;

impl<const N: usize> Wiring for Scalars<N> {
    #[inline(always)]
    fn lend(
        arguments: &mut impl Arguments,
        _: [usize; 2],
        pull: impl FnOnce([usize; 2], Place<'_>, Place<'_>),
    ) {
        let mut floats = [0.0; N];
        pull([N, 0], Some(&mut floats), None);
        spread(&floats, arguments);
    }
}

/// The recursion ends because a list of places ends in a type that is its own rest.
#[inline]
fn spread(floats: &[f64], arguments: &mut impl Arguments) {
    if let [float, others @ ..] = floats {
        let (first, rest) = arguments.split();
        add_number(*float, first);
        spread(others, rest);
    }
}

/// Moves the cotangent out of the first argument.
#[inline(always)]
pub(super) fn drain_first<A: Arguments>(arguments: &mut A) -> <A::First as Cotangent>::Owned {
    drain(arguments.split().0)
}
