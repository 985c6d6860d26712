//! Places that hold cotangents. A place is an `Option<&mut _>`, which is `None` for a constant.

use super::{Kind, Miss, Route, SOME};
use crate::general::product_or_zero;
use crate::rules::Key;
use crate::tangent::{Layout, take};
use crate::{NoTangent, Tangent, erased};

/// A tangent, or a slice of tangents.
pub trait Cotangent {
    /// The tangent with no box around it, or a `Vec` for a slice.
    type Owned: Tangent;

    /// Whether it is no slice.
    const IS_WHOLE: bool = true;

    /// Moves the contents out, and leaves zero.
    fn take(&mut self) -> Self::Owned;
    /// The first `len` entries of a sequence, which grows to that length if it can.
    fn elements(&mut self, len: usize) -> &mut [Element<Self>];
    /// The number of entries that a sequence holds at present.
    fn entries(&mut self) -> usize;
    /// Drops the entries of a vector from `len` on.
    #[inline(always)]
    fn shorten(&mut self, _len: usize) {}
    /// This as a `T`, if that is its type.
    fn whole<T: Tangent>(&mut self) -> Option<&mut T>;
    /// Follows `route` from a field.
    fn part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss>;
}

/// A tangent with no box around it.
pub type Bare<T> = <T as Tangent>::Bare;

/// The type of a sequence's entries.
pub type Element<P> = <<P as Cotangent>::Owned as Tangent>::Element;

impl<T: Tangent> Cotangent for T {
    type Owned = T::Bare;

    #[inline(always)]
    fn take(&mut self) -> T::Bare {
        take(self.__bare())
    }

    #[inline(always)]
    fn elements(&mut self, len: usize) -> &mut [Element<T>] {
        self.__bare().__elements(len)
    }

    #[inline(always)]
    fn entries(&mut self) -> usize {
        self.__bare().__len()
    }

    #[inline(always)]
    fn shorten(&mut self, len: usize) {
        self.__bare().__shorten(len);
    }

    #[inline(always)]
    fn whole<U: Tangent>(&mut self) -> Option<&mut U> {
        erased::cast(self.__bare())
    }

    #[inline(always)]
    fn part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        self.__bare().__part::<VARIANT, KEY, R>(route)
    }
}

impl<T: Tangent> Cotangent for [T] {
    type Owned = Vec<T>;

    const IS_WHOLE: bool = false;
    #[inline]
    fn take(&mut self) -> Vec<T> {
        self.iter_mut().map(take).collect()
    }
    #[inline(always)]
    fn elements(&mut self, len: usize) -> &mut [T] {
        &mut self[..len]
    }
    #[inline(always)]
    fn entries(&mut self) -> usize {
        self.len()
    }
    #[inline(always)]
    fn whole<U: Tangent>(&mut self) -> Option<&mut U> {
        None
    }
    #[inline(always)]
    fn part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        // A slice of at most one entry stands for the `Option` that `get` or `last` gave.
        match self {
            [entry] if VARIANT == SOME => route.follow(entry),
            _ => Err(Miss::Unknown),
        }
    }
}

pub(super) const fn is_sequence<T: Tangent>() -> bool {
    matches!(T::LAYOUT, Layout::Sequence)
}

/// A cotangent variable's first value.
#[inline(always)]
pub fn zero<K: Kind>(_: Key<K>) -> K::Tangent {
    Tangent::__zero()
}

/// The place of a constant.
#[inline(always)]
pub fn nowhere<'a>() -> Option<&'a mut NoTangent> {
    None
}

/// An entry of a place.
#[inline(always)]
pub fn entry<P: Cotangent + ?Sized>(
    place: Option<&mut P>,
    index: usize,
) -> Option<&mut Element<P>> {
    let place = place.filter(|_| is_sequence::<P::Owned>())?;
    let len = place.entries();
    Some(&mut place.elements(if index < len { len } else { index + 1 })[index])
}

/// The entries `start..end` of a place.
#[inline(always)]
pub fn range<P: Cotangent + ?Sized>(
    place: Option<&mut P>,
    start: usize,
    end: usize,
) -> Option<&mut [Element<P>]> {
    let place = place.filter(|_| is_sequence::<P::Owned>())?;
    Some(&mut place.elements(end)[start..])
}

/// A variable's cotangent, as a slice of `len` entries if it is a vector.
#[inline(always)]
pub fn fixed<T: Tangent>(cotangent: &mut T, len: usize) -> Option<&mut T::Fixed> {
    Some(cotangent.__fixed(len))
}

/// The entry at `index` as a slice, which is empty if there is no index.
#[inline(always)]
pub fn optional<P: Cotangent + ?Sized>(
    place: Option<&mut P>,
    index: Option<usize>,
) -> Option<&mut [Element<P>]> {
    index.map_or(Some(&mut []), |index| range(place, index, index + 1))
}

/// Drops the entries that a vector did not have before a call.
#[inline(always)]
pub fn shorten<P: Cotangent + ?Sized>(place: Option<&mut P>, len: usize) {
    if let Some(place) = place {
        place.shorten(len);
    }
}

/// Moves a cotangent out of a place, and leaves zero.
#[inline(always)]
pub fn drain<P: Cotangent + ?Sized>(place: Option<&mut P>) -> P::Owned {
    place.map_or_else(Tangent::__zero, P::take)
}

/// Moves a cotangent out of a place that another argument of the same call may overlap.
#[inline(always)]
pub fn set_aside<P: Cotangent + ?Sized>(place: Option<&mut P>) -> Option<P::Owned> {
    place.map(P::take)
}

/// The same for a slice, with a buffer of zeros that serves each trip of a loop. What the call will
/// only add to can stay where it is.
#[inline(always)]
pub fn set_entries_aside<'a, T: Tangent>(
    place: Option<&mut [T]>,
    buffer: &'a mut Vec<T>,
    is_changed: bool,
) -> Option<&'a mut [T]> {
    let place = place?;
    let aside = buffer.__elements(place.len());
    if is_changed {
        aside.swap_with_slice(place);
    }
    Some(aside)
}

/// Undoes that.
#[inline(always)]
pub fn put_entries_back<T: Tangent>(aside: Option<&mut [T]>, place: Option<&mut [T]>) {
    if let (Some(aside), Some(place)) = (aside, place) {
        for at in 0..aside.len().min(place.len()) {
            place[at].__add(take(&mut aside[at]));
        }
    }
}

/// Undoes [`set_aside`].
#[inline(always)]
pub fn put_back<P: Cotangent + ?Sized>(cotangent: Option<impl Tangent>, place: Option<&mut P>) {
    if let Some(cotangent) = cotangent {
        add(cotangent, place);
    }
}

/// Adds a cotangent to a place whose type a survey has found to fit.
#[inline(always)]
pub fn add<T: Tangent, P: Cotangent + ?Sized>(mut cotangent: T, place: Option<&mut P>) {
    let Some(place) = place else { return };
    let cotangent = cotangent.__bare();
    if let Some(same) = place.whole::<T::Bare>() {
        same.__add(take(cotangent));
    } else if is_sequence::<T::Bare>() && is_sequence::<P::Owned>() {
        let len = cotangent.__len();
        if let Some(entries) = erased::cast_slice::<_, Element<T>>(place.elements(len)) {
            for (entry, addend) in entries.iter_mut().zip(cotangent.__elements(len)) {
                entry.__add(take(addend));
            }
        }
    }
}

/// Moves a cotangent from one place to another.
#[inline(always)]
pub fn shift<P: Cotangent + ?Sized, Q: Cotangent + ?Sized>(
    from: Option<&mut P>,
    to: Option<&mut Q>,
) {
    add(drain(from), to);
}

/// Adds every entry of a sequence to one place.
#[inline]
pub fn add_entries<T: Tangent, P: Cotangent + ?Sized>(mut entries: T, mut place: Option<&mut P>) {
    let len = entries.__len();
    for entry in entries.__elements(len) {
        add(take(entry), place.as_deref_mut());
    }
}

/// Whether one of the numbers is a NaN.
#[inline(always)]
pub(crate) fn has_nan(tangent: &mut impl Tangent) -> bool {
    // Only a NaN's magnitude overflows into the sign. That vectorises better than a comparison.
    const MAGNITUDE: u64 = u64::MAX >> 1;
    const HEADROOM: u64 = MAGNITUDE - f64::INFINITY.to_bits();
    let mut signs = 0;
    tangent.__each(&mut |number| signs |= (number.to_bits() & MAGNITUDE) + HEADROOM);
    signs > MAGNITUDE
}

/// The number in a scalar cotangent, or zero.
#[inline(always)]
pub fn number<T: Tangent>(mut cotangent: T) -> f64 {
    let mut value = -0.0;
    if T::Bare::LAYOUT == Layout::Scalar {
        cotangent.__each(&mut |number| value = *number);
    }
    value
}

/// Adds to a place if it is a scalar.
#[inline(always)]
pub fn add_number<P: Cotangent + ?Sized>(value: f64, place: Option<&mut P>) {
    if let Some(place) = place {
        if let Some(wide) = place.whole::<f64>() {
            *wide += value;
        } else if let Some(narrow) = place.whole::<f32>() {
            *narrow += value as f32;
        }
    }
}

/// Adds a sum's cotangent to a term's.
#[inline(always)]
pub fn spread<S: Tangent, P: Cotangent + ?Sized>(sum: Option<&mut S>, term: Option<&mut P>) {
    if let Some(sum) = sum {
        add_number(number(sum.clone()), term);
    }
}

/// The same for each of some terms.
#[inline(always)]
pub fn spread_over<S: Tangent, T: Tangent>(mut sum: Option<&mut S>, terms: Option<&mut [T]>) {
    for term in terms.unwrap_or_default() {
        spread(sum.as_deref_mut(), Some(term));
    }
}

/// Takes a factor out of a product, given the product before it and the factor's value.
#[inline(always)]
pub fn unmultiply<S: Tangent, P: Cotangent + ?Sized>(
    product: Option<&mut S>,
    [before, value]: [f64; 2],
    factor: Option<&mut P>,
) {
    if let Some(product) = product {
        let cotangent = number(take(product));
        add_number(product_or_zero(cotangent, before), factor);
        add_number(product_or_zero(cotangent, value), Some(product));
    }
}

/// The places of a call's arguments, as a list. It goes on for ever with constants.
pub trait Arguments {
    /// The first one's type.
    type First: Cotangent + ?Sized;
    /// The others.
    type Rest: Arguments;
    /// Borrows the first, and the others.
    fn split(&mut self) -> (Option<&mut Self::First>, &mut Self::Rest);
}

impl Arguments for () {
    type First = NoTangent;
    type Rest = ();
    #[inline(always)]
    fn split(&mut self) -> (Option<&mut NoTangent>, &mut ()) {
        (None, self)
    }
}

impl<P: Cotangent + ?Sized, Rest: Arguments> Arguments for (Option<&mut P>, Rest) {
    type First = P;
    type Rest = Rest;
    #[inline(always)]
    fn split(&mut self) -> (Option<&mut P>, &mut Rest) {
        (self.0.as_deref_mut(), &mut self.1)
    }
}

/// The type of a parameter's place, to which an argument's place is coerced as the argument was.
pub trait Parameter: Cotangent {
    /// What owns a place of this type.
    type Scratch: Tangent;

    /// Coerces a place. `len` is a slice's length.
    fn lend<P: Cotangent + ?Sized>(place: &mut P, len: usize) -> Option<&mut Self>;
    /// Whether `lend` succeeds.
    fn lends<P: Cotangent + ?Sized>() -> bool;
    /// A place for a `&mut` argument that is constant, but may be written and read back.
    fn scratch(owned: &mut Self::Scratch, len: usize) -> &mut Self;
}

impl<T: Tangent> Parameter for T {
    type Scratch = T;

    #[inline(always)]
    fn lend<P: Cotangent + ?Sized>(place: &mut P, _: usize) -> Option<&mut T> {
        place.whole()
    }
    fn lends<P: Cotangent + ?Sized>() -> bool {
        P::IS_WHOLE && erased::same::<P::Owned, T>()
    }
    #[inline(always)]
    fn scratch(owned: &mut T, _: usize) -> &mut T {
        owned
    }
}

impl<T: Tangent> Parameter for [T] {
    type Scratch = Vec<T>;

    #[inline(always)]
    fn lend<P: Cotangent + ?Sized>(place: &mut P, len: usize) -> Option<&mut [T]> {
        // A slice has that length already, and the optimiser may know it there.
        let len = if P::IS_WHOLE { len } else { place.entries() };
        erased::cast_slice(range(Some(place), 0, len)?)
    }
    fn lends<P: Cotangent + ?Sized>() -> bool {
        is_sequence::<P::Owned>() && erased::same::<Element<P>, T>()
    }
    #[inline(always)]
    fn scratch(owned: &mut Vec<T>, len: usize) -> &mut [T] {
        owned.__elements(len)
    }
}

/// Coerces an argument's place to the type of a parameter that is read.
#[inline(always)]
pub fn lend<V: Parameter + ?Sized, P: Cotangent + ?Sized>(
    place: Option<&mut P>,
    len: usize,
) -> Option<&mut V> {
    V::lend(place?, len)
}

/// The same, for a `&mut` parameter.
#[inline(always)]
pub fn lend_mut<'a, V: Parameter + ?Sized, P: Cotangent + ?Sized>(
    place: Option<&'a mut P>,
    len: usize,
    scratch: &'a mut Option<V::Scratch>,
) -> Option<&'a mut V> {
    Some(match lend(place, len) {
        Some(place) => place,
        None => V::scratch(scratch.insert(Tangent::__zero()), len),
    })
}

/// The same for a parameter whose place is a vector even if it is given a slice. The slice is moved
/// to `copy`, and must be [put back](put_back).
#[inline(always)]
pub fn lend_or_copy<'a, V: Tangent, P: Cotangent + ?Sized>(
    place: Option<&'a mut P>,
    copy: &'a mut Option<V>,
) -> Option<&'a mut V> {
    match place {
        Some(place) if V::lends::<P>() => place.whole(),
        place => place.map(|place| copy.insert(seed(place.take()))),
    }
}

/// A result's cotangent, with the type that the callee declares.
#[inline(always)]
pub fn seed<T: Tangent>(cotangent: impl Tangent) -> T {
    let mut seed = T::__zero();
    add(cotangent, Some(&mut seed));
    seed
}
