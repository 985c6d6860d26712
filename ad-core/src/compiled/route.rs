//! Ways to the parts of a cotangent that need no names for the types on the way.

use super::{Cotangent, Element, Kind, add, entry, is_sequence};
use crate::Tangent;
use crate::rules::{Key, name_key};

/// The key of the variant `Some`.
pub const SOME: u64 = name_key("Some");
/// The key of the variant `Ok`.
pub const OK: u64 = name_key("Ok");
/// The key of the variant `Err`.
pub const ERR: u64 = name_key("Err");

/// Why a route has no end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    /// It leads into a field that has `#[ad(skip)]`.
    Skipped,
    /// It leads into a type that holds no numbers.
    Constant,
    /// The tangent has no such part.
    Unknown,
}

/// Some steps into a cotangent, and what to do at their end.
pub trait Route<'a> {
    /// What that gives.
    type End;

    /// Takes the steps.
    ///
    /// # Errors
    /// If there is no such part.
    fn follow<P: Cotangent + ?Sized>(self, place: &'a mut P) -> Result<Self::End, Miss>;
}

/// A step to the field `KEY` of a variant. A struct has every variant.
pub struct Member<const VARIANT: u64, const KEY: u64, R>(pub R);

impl<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>> Route<'a> for Member<VARIANT, KEY, R> {
    type End = R::End;

    #[inline(always)]
    fn follow<P: Cotangent + ?Sized>(self, place: &'a mut P) -> Result<R::End, Miss> {
        place.part::<VARIANT, KEY, R>(self.0)
    }
}

/// A step to the entry at a position.
pub struct Nth<R>(pub usize, pub R);

impl<'a, R: Route<'a>> Route<'a> for Nth<R> {
    type End = R::End;

    #[inline(always)]
    fn follow<P: Cotangent + ?Sized>(self, place: &'a mut P) -> Result<R::End, Miss> {
        let miss = if P::Owned::NUMBERS { Miss::Unknown } else { Miss::Constant };
        self.1.follow(entry(Some(place), self.0).ok_or(miss)?)
    }
}

/// Ends in a borrow of the part, whose value has the kind `K`.
pub struct Borrow<K>(pub Key<K>);

impl<'a, K: Kind<Tangent: 'a>> Route<'a> for Borrow<K> {
    type End = &'a mut K::Tangent;

    #[inline(always)]
    fn follow<P: Cotangent + ?Sized>(self, place: &'a mut P) -> Result<Self::End, Miss> {
        place.whole().ok_or(Miss::Unknown)
    }
}

/// Ends by moving the part to a place.
pub struct MoveTo<'p, Q: ?Sized>(pub Option<&'p mut Q>);

impl<'a, Q: Cotangent + ?Sized> Route<'a> for MoveTo<'_, Q> {
    type End = ();

    #[inline(always)]
    fn follow<P: Cotangent + ?Sized>(self, place: &'a mut P) -> Result<(), Miss> {
        add(place.take(), self.0);
        Ok(())
    }
}

/// Ends by moving the part into a variant of the `Option` or the `Result` in a place.
pub struct MoveInto<'p, const VARIANT: u64, Q: ?Sized>(pub Option<&'p mut Q>);

impl<'a, const VARIANT: u64, Q: Cotangent + ?Sized> Route<'a> for MoveInto<'_, VARIANT, Q> {
    type End = ();

    fn follow<P: Cotangent + ?Sized>(self, place: &'a mut P) -> Result<(), Miss> {
        follow(self.0, Member::<VARIANT, 0, _>(AddTo(place.take())));
        Ok(())
    }
}

/// Ends by adding a cotangent to the part.
pub struct AddTo<T>(pub T);

impl<'a, T: Tangent> Route<'a> for AddTo<T> {
    type End = ();

    fn follow<P: Cotangent + ?Sized>(self, place: &'a mut P) -> Result<(), Miss> {
        add(self.0, Some(place));
        Ok(())
    }
}

/// Follows a route from a place. A constant has no parts.
#[inline(always)]
pub fn follow<'a, P: Cotangent + ?Sized, R: Route<'a>>(
    place: Option<&'a mut P>,
    route: R,
) -> Option<R::End> {
    route.follow(place?).ok()
}

/// Undoes a `?` that returned: the error that was returned came from `source`.
pub fn rethrow<P: Cotangent + ?Sized>(mut returned: impl Tangent, source: Option<&mut P>) {
    follow(Some(&mut returned), Member::<ERR, 0, _>(MoveInto::<ERR, _>(source)));
}

/// What a survey needs to know of a cotangent's type.
#[derive(Clone, Copy)]
pub struct Description {
    pub(super) whole: std::any::TypeId,
    element: Option<std::any::TypeId>,
    pub(super) numbers: bool,
}

impl Description {
    pub(super) fn of<P: Cotangent + ?Sized>() -> Self {
        Self {
            whole: typeid::of::<P::Owned>(),
            element: is_sequence::<P::Owned>().then(typeid::of::<Element<P>>),
            numbers: P::Owned::NUMBERS,
        }
    }

    /// Whether [`add`] loses nothing between the two, in either direction.
    pub(super) fn flows(self, other: Self) -> bool {
        self.whole == other.whole
            || !(self.numbers || other.numbers)
            || self.element.is_some() && self.element == other.element
    }
}

/// Ends in a description of the part.
pub struct Describe;

impl<'a> Route<'a> for Describe {
    type End = Description;

    fn follow<P: Cotangent + ?Sized>(self, _: &'a mut P) -> Result<Description, Miss> {
        Ok(Description::of::<P>())
    }
}

/// Describes the part of a `P` that a route leads to.
pub(super) fn describe<P: Cotangent + ?Sized>(
    route: impl for<'a> Route<'a, End = Description>,
) -> Result<Description, Miss> {
    let mut zero = P::Owned::__zero();
    if P::IS_WHOLE {
        return route.follow(&mut zero);
    }
    // A slice has no `Some` until it has an entry, and a vector never.
    route.follow(&mut Growing(zero))
}

/// Stands for a slice of any length.
struct Growing<T>(T);

impl<T: Tangent> Cotangent for Growing<T> {
    type Owned = T;

    fn take(&mut self) -> T {
        T::__zero()
    }

    fn elements(&mut self, len: usize) -> &mut [T::Element] {
        self.0.__elements(len)
    }

    fn entries(&mut self) -> usize {
        self.0.__len()
    }

    fn whole<U: Tangent>(&mut self) -> Option<&mut U> {
        None
    }

    fn part<'a, const VARIANT: u64, const KEY: u64, R: Route<'a>>(
        &'a mut self,
        route: R,
    ) -> Result<R::End, Miss> {
        self.0.__elements(1).part::<VARIANT, KEY, R>(route)
    }
}
