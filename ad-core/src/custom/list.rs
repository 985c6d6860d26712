//! A call's arguments, as a list of nested pairs.
#![allow(unsafe_code)]

use std::any::type_name;
use std::mem::MaybeUninit;

use super::Tangents;
use crate::evaluation::fail;
use crate::general::{Flat, Mode};
use crate::rules::Key;
use crate::types::Search;
use crate::{Differentiable, Tangent};

/// An argument that has `#[ad(skip)]`.
pub struct Skip<T>(pub T);

crate::__constant_type!([T] Skip<T>, Flat, (),);

/// A second borrow of a `&mut`'s target.
pub struct Again<A>(MaybeUninit<A>);

impl<'a, T: ?Sized> Again<&'a mut T> {
    #[inline(always)]
    pub(crate) fn new(original: &mut &'a mut T) -> Self {
        // SAFETY: the reference is valid, and only `List::lend` takes it out.
        Self(MaybeUninit::new(unsafe { &mut *std::ptr::from_mut::<T>(*original) }))
    }
}

/// Some of a list's positions, as bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Positions(pub(super) u64);

impl Positions {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u64::MAX);

    /// Whether it has this one.
    #[inline(always)]
    pub fn has(self, position: u32) -> bool {
        self.0 >> position & 1 == 1
    }
    #[inline(always)]
    pub(super) fn rest(self) -> Self {
        Self(self.0 >> 1)
    }
    #[inline(always)]
    pub(super) fn after(self, first: bool) -> Self {
        Self(self.0 << 1 | u64::from(first))
    }
    #[inline(always)]
    pub(crate) fn with(self, position: u32) -> Self {
        Self(self.0 | 1 << position)
    }
    #[inline(always)]
    pub(crate) fn others(self) -> Self {
        Self(!self.0)
    }
    /// A bit for each of the first 32.
    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        self.0 as u32
    }
    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// Something that is done to an argument of any type.
pub trait Visit<M: Mode> {
    /// Does it.
    fn argument<A: Differentiable>(&mut self, value: &A, shadow: &mut A::Shadow<M>);
}

/// A list of arguments.
pub trait List: Differentiable<Tangent: Tangents> + Sized {
    /// Those that are `&mut`, kept during a call.
    type Originals;

    /// Whether one of them is or holds a `&mut`, and has floats.
    fn changes_floats() -> bool;
    /// Whether one of them is a `&mut`.
    fn has_unique() -> bool;
    /// Whether each that holds a `&mut` is one, to a target that can borrow nothing.
    fn is_apart() -> bool;
    /// The positions of those that are `&mut`. `None` if one holds a `&mut` in any other way.
    fn unique(&mut self) -> Option<Positions>;
    /// The positions of those that carry a derivative.
    fn active<M: Mode>(&self, shadows: &Self::Shadow<M>) -> Positions;
    /// Zeros, which have their arguments' shapes at these positions.
    fn zeros(&self, shaped: Positions) -> Self::Tangent;
    /// Visits those at some positions.
    fn each<M: Mode>(&self, shadows: &mut Self::Shadow<M>, at: Positions, to: &mut impl Visit<M>);

    /// Gives arguments for a call, and keeps the originals of those that are `&mut`.
    ///
    /// # Safety
    /// The originals are not used while anything that came from those arguments is.
    unsafe fn lend(self) -> (Self, Self::Originals);
    /// Visits the originals.
    fn each_original<M: Mode>(
        originals: &Self::Originals,
        shadows: &mut Self::Shadow<M>,
        to: &mut impl Visit<M>,
    );
    /// Gives their tangents the shapes that they have now.
    fn reshape(originals: &Self::Originals, tangents: &mut Self::Tangent);
    /// Checks that their tangents have those shapes, and sets them to zero.
    fn reset(
        originals: &Self::Originals,
        tangents: &mut Self::Tangent,
    ) -> Result<(), crate::Mismatch>;
}

impl List for () {
    type Originals = ();

    fn changes_floats() -> bool {
        false
    }
    fn has_unique() -> bool {
        false
    }
    fn is_apart() -> bool {
        true
    }
    #[inline(always)]
    fn unique(&mut self) -> Option<Positions> {
        Some(Positions::NONE)
    }
    #[inline(always)]
    fn active<M: Mode>(&self, (): &()) -> Positions {
        Positions::NONE
    }
    fn zeros(&self, _: Positions) {}
    fn each<M: Mode>(&self, (): &mut (), _: Positions, _: &mut impl Visit<M>) {}
    #[inline(always)]
    unsafe fn lend(self) -> ((), ()) {
        ((), ())
    }
    fn each_original<M: Mode>((): &(), (): &mut (), _: &mut impl Visit<M>) {}
    #[inline(always)]
    fn reshape((): &(), (): &mut ()) {}
    #[inline(always)]
    fn reset((): &(), (): &mut ()) -> Result<(), crate::Mismatch> {
        Ok(())
    }
}

impl<A: Differentiable, Rest: List> List for (A, Rest) {
    type Originals = (Option<A>, Rest::Originals);

    fn changes_floats() -> bool {
        A::Tangent::NUMBERS && A::__holds(Search::UNIQUE) || Rest::changes_floats()
    }
    fn has_unique() -> bool {
        A::__is_unique() || Rest::has_unique()
    }
    fn is_apart() -> bool {
        let is_apart = match A::__is_unique() {
            true => !type_name::<A>().trim_start_matches('&').contains(['&', '\'']),
            false => !A::__holds(Search::UNIQUE),
        };
        is_apart && Rest::is_apart()
    }
    #[inline(always)]
    fn unique(&mut self) -> Option<Positions> {
        let is_unique = self.0.__again().is_some();
        (is_unique || !A::__holds(Search::UNIQUE)).then_some(self.1.unique()?.after(is_unique))
    }
    #[inline(always)]
    fn active<M: Mode>(&self, shadows: &Self::Shadow<M>) -> Positions {
        let mut is_active = false;
        self.0.__read::<M>(&shadows.0, &mut |_, float| is_active |= !float.is_zero());
        self.1.active::<M>(&shadows.1).after(is_active)
    }
    #[inline(always)]
    fn zeros(&self, shaped: Positions) -> Self::Tangent {
        let first = if shaped.has(0) { self.0.zero_tangent() } else { Tangent::__zero() };
        (first, self.1.zeros(shaped.rest()))
    }
    #[inline(always)]
    fn each<M: Mode>(&self, shadows: &mut Self::Shadow<M>, at: Positions, to: &mut impl Visit<M>) {
        if at.has(0) {
            to.argument(&self.0, &mut shadows.0);
        }
        self.1.each(&mut shadows.1, at.rest(), to);
    }
    #[inline(always)]
    unsafe fn lend(self) -> (Self, Self::Originals) {
        let (mut first, rest) = self;
        // SAFETY: the caller's promise, which covers the second borrow too.
        unsafe {
            let (lent, kept) = rest.lend();
            match first.__again() {
                Some(again) => ((again.0.assume_init(), lent), (Some(first), kept)),
                None => ((first, lent), (None, kept)),
            }
        }
    }
    #[inline(always)]
    fn each_original<M: Mode>(
        (first, rest): &Self::Originals,
        shadows: &mut Self::Shadow<M>,
        to: &mut impl Visit<M>,
    ) {
        if let Some(first) = first {
            to.argument(first, &mut shadows.0);
        }
        Rest::each_original(rest, &mut shadows.1, to);
    }
    #[inline(always)]
    fn reshape((first, rest): &Self::Originals, tangents: &mut Self::Tangent) {
        if let Some(first) = first {
            tangents.0 = first.zero_tangent();
        }
        Rest::reshape(rest, &mut tangents.1);
    }
    #[inline(always)]
    fn reset(
        (first, rest): &Self::Originals,
        tangents: &mut Self::Tangent,
    ) -> Result<(), crate::Mismatch> {
        first.as_ref().map_or(Ok(()), |first| first.__reset(&mut tangents.0))?;
        Rest::reset(rest, &mut tangents.1)
    }
}

/// The arguments of a call whose result is a `Y`, which a rule can be given.
pub struct Subject<A, Y> {
    pub(super) name: &'static str,
    pub(super) values: A,
    pub(super) unique: Positions,
    _result: Key<Y>,
}

impl<A: List, Y: Differentiable> Subject<A, Y> {
    /// Fails if a derivative could pass where tangents do not show it.
    #[inline(always)]
    pub fn new(name: &'static str, mut values: A) -> Self {
        let Some(unique) = values.unique() else {
            refuse(name, "an argument holds a `&mut`; pass that as an argument of its own")
        };
        if A::__holds(Search::CODE) || Y::__holds(Search::CODE) {
            refuse(name, "a closure or a `dyn` value has no tangent; mark it `#[ad(skip)]`");
        }
        if unique != Positions::NONE && type_name::<Y>().contains(['&', '\'']) {
            refuse(name, "its result may borrow from a `&mut` argument; return an owned value");
        }
        Self { name, values, unique, _result: Key::NEW }
    }

    /// Makes the call, and gives back the arguments that are `&mut`.
    #[inline(always)]
    pub(super) fn run(self, call: impl FnOnce(A) -> Y) -> (Y, A::Originals) {
        // SAFETY: `new` has seen that the result has no lifetime, and a pullback is `'static`.
        let (lent, originals) = unsafe { self.values.lend() };
        (call(lent), originals)
    }
}

#[cold]
fn refuse(name: &str, cause: &str) -> ! {
    fail(format!("`{name}` cannot take its derivative from a rule: {cause}"))
}

/// Fails if an argument whose tangent a pushforward gets by value is a `&mut` after all.
#[inline(always)]
pub fn shows_no_mut<A: Differentiable>(_argument: &A) {
    if A::Tangent::NUMBERS && A::__holds(Search::UNIQUE) {
        fail(format!(
            "a forward rule cannot change the tangent of a `{}` unless its parameter is written \
             as a `&mut`",
            type_name::<A>()
        ))
    }
}
