//! Borrows that a function of the user's makes: a getter's result, and the entry of an `Index`.
//!
//! Each stands for a part of its owner's cotangent, so that its cost does not grow with the owner.

use super::{Bare, Cotangent, Element, Kind, Reverse, Stack, Survey, entry};
use crate::general::Reach;
use crate::rules::Key;
use crate::{Pointee, Tangent};

/// Whether the call that saved this gave a borrow of a part of its first argument.
#[inline(always)]
pub fn locates<S: Reverse>(_saved: S) -> bool {
    S::LOCATES
}

/// Stands for the cotangent of a result that is known to be located.
#[inline(always)]
pub fn unowned<'a, K: Kind>(_: Key<K>) -> Option<&'a mut K::Tangent> {
    None
}

/// The key of the place of a call's result.
pub fn located_key<S: Reverse, T: Tangent>(_saved: S, _own: Key<T>) -> Key<S::Part<T>> {
    Key::NEW
}

/// `#[differentiable]` on an `Index<I, Output = O>`, or if `UNIQUE` on an `IndexMut`, whose body
/// is a getter.
pub trait Locate<M, I, O: ?Sized, const UNIQUE: bool> {
    /// What the getter saves.
    type Saved: Reverse;

    /// Runs the getter.
    fn run(&self, stack: &mut Stack, index: I) -> Self::Saved;
}

/// What the forward half keeps of an index, beside its value.
pub trait Locator: Copy + Default {
    /// Whether the entry is the one at the index's position.
    const POSITIONAL: bool = false;

    /// The place of an entry of a `P`.
    type Entry<P: Cotangent + ?Sized>: Cotangent + ?Sized;

    /// Finds it.
    fn entry<'a, P: Cotangent + ?Sized>(
        self,
        place: Option<&'a mut P>,
        position: usize,
    ) -> Option<&'a mut Self::Entry<P>>
    where
        Self: 'a;

    /// Checks that `entry` is right, given the kinds of the indexed value and of the index.
    fn survey<P: Cotangent + ?Sized, B: Kind, I: Kind>(
        self,
        survey: &mut Survey,
        keys: (Key<P>, Key<B>, Key<I>),
    );

    /// The key of an entry's place.
    fn key<P: Cotangent + ?Sized>(self, _: Key<P>) -> Key<Self::Entry<P>> {
        Key::NEW
    }
}

/// See [`Locator::POSITIONAL`].
#[inline(always)]
pub fn is_positional<L: Locator>(_: L) -> bool {
    L::POSITIONAL
}

/// The index is taken to be std's.
#[derive(Clone, Copy, Default)]
pub struct Positional;

impl Locator for Positional {
    const POSITIONAL: bool = true;

    type Entry<P: Cotangent + ?Sized> = Element<P>;

    #[inline(always)]
    fn entry<'a, P: Cotangent + ?Sized>(
        self,
        place: Option<&'a mut P>,
        position: usize,
    ) -> Option<&'a mut Element<P>>
    where
        Self: 'a,
    {
        entry(place, position)
    }

    fn survey<P: Cotangent + ?Sized, B: Kind, I: Kind>(
        self,
        survey: &mut Survey,
        (_, base, index): (Key<P>, Key<B>, Key<I>),
    ) {
        survey.index(base, index);
    }
}

/// The index is the user's, whose getter saved an `S`. An entry's tangent is a `T`.
pub struct Indexed<S, T>(S, Key<T>);

super::phantom_record!([S: Copy + Default, T] Indexed<S, T> = Self(S::default(), Key::NEW));

impl<S: Reverse, T: Tangent> Locator for Indexed<S, T> {
    type Entry<P: Cotangent + ?Sized> = S::Part<T>;

    #[inline(always)]
    fn entry<'a, P: Cotangent + ?Sized>(
        self,
        place: Option<&'a mut P>,
        _: usize,
    ) -> Option<&'a mut S::Part<T>>
    where
        Self: 'a,
    {
        self.0.locate(None, place)
    }

    fn survey<P: Cotangent + ?Sized, B: Kind, I: Kind>(
        self,
        survey: &mut Survey,
        _: (Key<P>, Key<B>, Key<I>),
    ) {
        survey.locates(self.0);
        S::survey::<T, (Option<&mut P>, ())>(survey);
    }
}

/// A `B` that is indexed by an `I`, mutably if `UNIQUE`.
pub struct Indexing<'a, M, B: ?Sized, I, const UNIQUE: bool>(&'a B, &'a I, Key<M>);

/// Starts the search for a [`Locator`].
#[inline(always)]
pub fn indexing<'a, M, const UNIQUE: bool, B: ?Sized, I>(
    base: &'a B,
    index: &'a I,
) -> Indexing<'a, M, B, I, UNIQUE> {
    Indexing(base, index, Key::NEW)
}

/// Finds the [`Locator`] of an [`Indexing`].
pub trait FindLocator<O: ?Sized> {
    /// The locator.
    type Locator;

    /// Makes it.
    fn __locator(&self, stack: &mut Stack) -> Self::Locator;
}

impl<M, B, I: Clone, O: Pointee + ?Sized, const UNIQUE: bool> FindLocator<O>
    for Indexing<'_, M, B, I, UNIQUE>
where
    B: Reach<Target: Locate<M, I, O, UNIQUE>>,
{
    type Locator = Indexed<<B::Target as Locate<M, I, O, UNIQUE>>::Saved, Bare<O::Tangent>>;

    #[inline(always)]
    fn __locator(&self, stack: &mut Stack) -> Self::Locator {
        // A getter that only reads has nothing to undo, so its records are dropped.
        let height = stack.height();
        let saved = self.0.__reach().run(stack, self.1.clone());
        stack.set_height(height);
        Indexed(saved, Key::NEW)
    }
}

impl<M, B: ?Sized, I, const UNIQUE: bool> FindLocator<()> for &Indexing<'_, M, B, I, UNIQUE> {
    type Locator = Positional;

    #[inline(always)]
    fn __locator(&self, _: &mut Stack) -> Positional {
        Positional
    }
}
