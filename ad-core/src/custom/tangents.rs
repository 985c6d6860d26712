//! The tangents of a call's arguments, as a list of nested pairs.

use super::Positions;
use crate::Tangent;
use crate::compiled::{Arguments, Cotangent, Survey, add, drain};
use crate::tangent::Layout;

/// A list of tangents.
pub trait Tangents: Tangent {
    /// A place for each.
    type Places<'a>: Arguments
    where
        Self: 'a;

    /// Lends those at some positions. The others are constants.
    fn places(&mut self, at: Positions) -> Self::Places<'_>;
    /// Visits the numbers of those at some positions.
    fn each_at(&mut self, at: Positions, visit: &mut impl FnMut(&mut f64));
    /// The first of some positions at which it has another shape than `zeros`.
    fn misshapen(&self, at: Positions, zeros: &Self) -> Option<usize>;
    /// The positions whose places are not those of constants.
    fn placed(places: &mut impl Arguments) -> Positions;
    /// Moves in what the places at some positions hold.
    fn take_from(&mut self, at: Positions, places: &mut impl Arguments);
    /// Adds those at some positions to their places.
    fn add_to(self, at: Positions, places: &mut impl Arguments);
    /// Checks that the types of the places fit.
    fn fit<P: Arguments>(survey: &mut Survey);
    /// Whether any of the places can hold a number.
    fn has_places<P: Arguments>() -> bool;
}

impl Tangents for () {
    type Places<'a> = ();

    #[inline(always)]
    fn places(&mut self, _: Positions) {}
    #[inline(always)]
    fn each_at(&mut self, _: Positions, _: &mut impl FnMut(&mut f64)) {}
    #[inline(always)]
    fn misshapen(&self, _: Positions, (): &()) -> Option<usize> {
        None
    }
    #[inline(always)]
    fn placed(_: &mut impl Arguments) -> Positions {
        Positions::NONE
    }
    #[inline(always)]
    fn take_from(&mut self, _: Positions, _: &mut impl Arguments) {}
    #[inline(always)]
    fn add_to(self, _: Positions, _: &mut impl Arguments) {}
    fn fit<P: Arguments>(_: &mut Survey) {}
    fn has_places<P: Arguments>() -> bool {
        false
    }
}

impl<T: Tangent, Rest: Tangents> Tangents for (T, Rest) {
    type Places<'a>
        = (Option<&'a mut T>, Rest::Places<'a>)
    where
        Self: 'a;

    #[inline(always)]
    fn places(&mut self, at: Positions) -> Self::Places<'_> {
        (at.has(0).then_some(&mut self.0), self.1.places(at.rest()))
    }
    #[inline(always)]
    fn each_at(&mut self, at: Positions, visit: &mut impl FnMut(&mut f64)) {
        if at.has(0) {
            self.0.__each(visit);
        }
        self.1.each_at(at.rest(), visit);
    }
    #[inline(always)]
    fn misshapen(&self, at: Positions, zeros: &Self) -> Option<usize> {
        if at.has(0) && !has_shape(&self.0, &zeros.0) {
            return Some(0);
        }
        Some(self.1.misshapen(at.rest(), &zeros.1)? + 1)
    }
    #[inline(always)]
    fn placed(places: &mut impl Arguments) -> Positions {
        let (first, rest) = places.split();
        let has_place = first.is_some_and(|place| holds_numbers(place)) && T::NUMBERS;
        Rest::placed(rest).after(has_place)
    }
    #[inline(always)]
    fn take_from(&mut self, at: Positions, places: &mut impl Arguments) {
        let (first, rest) = places.split();
        if at.has(0) {
            add(drain(first), Some(&mut self.0));
        }
        self.1.take_from(at.rest(), rest);
    }
    #[inline(always)]
    fn add_to(self, at: Positions, places: &mut impl Arguments) {
        let (first, rest) = places.split();
        if at.has(0) {
            add(self.0, first);
        }
        self.1.add_to(at.rest(), rest);
    }
    fn fit<P: Arguments>(survey: &mut Survey) {
        survey.moves::<T, P::First>();
        Rest::fit::<P::Rest>(survey);
    }
    fn has_places<P: Arguments>() -> bool {
        T::NUMBERS && <P::First as Cotangent>::Owned::NUMBERS || Rest::has_places::<P::Rest>()
    }
}

#[inline(always)]
fn holds_numbers<P: Cotangent + ?Sized>(_: &P) -> bool {
    P::Owned::NUMBERS
}

#[inline(always)]
fn has_shape<T: Tangent>(tangent: &T, zero: &T) -> bool {
    match (T::LAYOUT, T::Element::LAYOUT) {
        _ if !T::NUMBERS => true,
        (Layout::Scalar, _) => true,
        (Layout::Sequence, Layout::Scalar) => tangent.__len() == zero.__len(),
        _ => {
            let mut copy = tangent.clone();
            copy.__each(&mut |number| *number = 0.0);
            copy == *zero
        }
    }
}
