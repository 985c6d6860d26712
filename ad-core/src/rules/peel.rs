//! A receiver that is borrowed although it is already a reference to a trait object. A coercion
//! would try to make an object of the reference itself.

use super::{ByMut, ByRef, Key, Receive};
use crate::general::{AnyShadow, Scratch};

/// A reference, which is borrowed for `'a`.
pub trait Reference<'a> {
    /// A shared reference to its target, for as long as that can be had.
    type Shared;
    /// Makes it.
    fn shared(&'a self) -> Self::Shared;
}

impl<'b, T: ?Sized> Reference<'_> for &'b T {
    type Shared = &'b T;
    #[inline(always)]
    fn shared(&self) -> &'b T {
        self
    }
}

impl<'a, T: ?Sized + 'a> Reference<'a> for &mut T {
    type Shared = &'a T;
    #[inline(always)]
    fn shared(&'a self) -> &'a T {
        self
    }
}

/// Takes such a receiver for a method of this form, as a [`Receive`] takes any other.
pub struct Peel<Form>(Key<Form>);

impl<Form: Borrows, T: ?Sized> Receive<Form, T, dyn AnyShadow + '_> {
    /// See [`Unpeeled`].
    #[inline(always)]
    pub fn __peel(self) -> Peel<Form> {
        Peel(Key::NEW)
    }
}

/// The forms of a trait object's methods.
pub trait Borrows {}
impl Borrows for ByRef {}
impl Borrows for ByMut {}

/// The method that is found for any other receiver.
pub trait Unpeeled: Sized {
    /// Changes nothing.
    #[inline(always)]
    fn __peel(self) -> Self {
        self
    }
}
impl<T> Unpeeled for T {}

impl Peel<ByRef> {
    /// See [`Receive`].
    #[inline(always)]
    pub fn receive<'a, 'b, P: Reference<'a>, Q: Reference<'b>>(
        self,
        value: &'a P,
        shadow: &'b Q,
    ) -> (P::Shared, Q::Shared) {
        (value.shared(), shadow.shared())
    }

    /// See [`Receive`].
    #[inline(always)]
    pub fn value<'a, P: Reference<'a>>(self, value: &'a P) -> P::Shared {
        value.shared()
    }
}

impl Peel<ByMut> {
    /// See [`Receive`].
    #[inline(always)]
    pub fn receive<'a, 'b, T: ?Sized, D: ?Sized>(
        self,
        value: &'a mut &mut T,
        shadow: &'b mut &mut D,
    ) -> (&'a mut T, &'b mut D) {
        (value, shadow)
    }

    /// See [`Receive`].
    #[inline(always)]
    pub fn value<'a, T: ?Sized>(self, value: &'a mut &mut T) -> &'a mut T {
        value
    }

    /// See [`Receive`].
    #[inline(always)]
    pub fn scratch<'a, U: ?Sized, R, E>(
        &self,
        lift: impl Scratch<'a, U, R, E>,
        value: &U,
        root: R,
    ) -> E {
        lift.scratch(value, root)
    }
}
