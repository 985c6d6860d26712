//! Has rustc check that no plain method comes before the one whose rule was found.
//!
//! In code that is never run, a call tries the method's name on the receivers that rustc would
//! have tried first, with a decoy in scope that every type has. Each try must find the decoy.

use std::ops::Deref;

use super::{Borrowed, ByMut, ByRef, ByValue, Direct, Found, Key, NoRule, Owned, Through, never};

/// Stands where there is nothing to verify.
pub struct Nobody;

/// What the decoy returns.
pub struct Decoyed;

/// The result of a try.
#[diagnostic::on_unimplemented(
    message = "this method has no derivative rule, and hides one of the same name that has",
    label = "no derivative rule",
    note = "add `#[differentiable]` to its impl block, or rename it"
)]
pub trait NotHidden {}
#[diagnostic::do_not_recommend]
impl NotHidden for Decoyed {}

/// Checks a try.
pub fn not_hidden(_result: impl NotHidden) {}

/// The start of a step of autoderef. Every form of its methods comes first if it owns its target.
///
/// Here and below, `N` stands where there is nothing to try. It has the decoy as an inherent
/// method, which no trait that is implemented for all types can clash with.
pub trait Pointing<T: ?Sized, N> {
    /// `T` if so.
    type Tried: ?Sized;
}

impl<T: ?Sized, N> Pointing<T, N> for Direct {
    type Tried = N;
}

impl<T: ?Sized, N> Pointing<T, N> for Borrowed {
    type Tried = N;
}

impl<T: ?Sized, N> Pointing<T, N> for Owned {
    type Tried = T;
}

/// A method's form, and how its `T` was reached.
pub trait SameType<'a, T: ?Sized, N> {
    /// `T`, if a method that takes `self` would come first.
    type Value: ?Sized;
    /// `&T`, if one that takes `&self` would.
    type Reference;
}

macro_rules! same_type {
    ($([$($generics:tt)*] $form:ty, $source:ty => $value:ty, $reference:ty;)*) => {$(
        impl<'a, T: ?Sized + 'a, N, $($generics)*> SameType<'a, T, N> for ($form, $source) {
            type Value = $value;
            type Reference = $reference;
        }
    )*};
}
same_type! {
    [] ByValue, Direct => N, N;
    [] ByValue, Owned => N, N;
    [] ByValue, Borrowed => N, &'a T;
    [] ByRef, Direct => T, N;
    [] ByRef, Owned => T, N;
    [] ByRef, Borrowed => N, N;
    [] ByMut, Direct => T, &'a T;
    [] ByMut, Owned => T, &'a T;
    [] ByMut, Borrowed => N, N;
    [Form, Source] Through<Form>, Source => N, N;
}

/// The receivers to try: two with a decoy that takes `self`, and two with one that takes
/// `&mut self`.
pub type Earlier<N, V, R, A, B> = (IfSized<V, N>, R, Box<A>, Box<B>);

/// Gives a `T` if that has a size, and otherwise an `N`.
pub struct IfSized<T: ?Sized, N>(Key<(Key<T>, N)>);

impl<T, N> IfSized<T, N> {
    /// Does so.
    pub fn __sized(&self) -> T {
        never()
    }
}

impl<T: ?Sized, N> Deref for IfSized<T, N> {
    type Target = Unsized<N>;
    fn deref(&self) -> &Unsized<N> {
        never()
    }
}

/// See [`IfSized`].
pub struct Unsized<N>(N);

impl<N> Unsized<N> {
    /// See [`IfSized`].
    pub fn __sized(&self) -> N {
        never()
    }
}

/// The rule of a trait's method that is known to the impl for each type.
pub trait MayBeHidden {
    /// Fails if the receiver's type has a plain inherent method that hides it.
    fn verify_not_hidden();
}

/// Has the rule `R` check for a method that hides it, unless `T` is a type parameter, on which
/// rustc sees none. An auto trait tells them apart: a parameter has only those that it is given.
pub struct IfConcrete<R, T: ?Sized>(Key<(R, Key<T>)>);

impl<R: MayBeHidden, T: Unpin + ?Sized> IfConcrete<R, T> {
    /// Does so.
    #[inline(always)]
    pub fn __verify(&self) {
        R::verify_not_hidden();
    }
}

impl<R, T: ?Sized> Deref for IfConcrete<R, T> {
    type Target = Nobody;
    #[inline(always)]
    fn deref(&self) -> &Nobody {
        &Nobody
    }
}

impl Nobody {
    /// See [`IfConcrete`].
    #[inline(always)]
    pub fn __verify(&self) {}
}

type Hops<T, S, A, Z, B> = (Key<T>, (S, Key<A>), (Z, Key<B>));

impl<R, Form, Source, P, D, T: ?Sized, S, A: ?Sized, Z, B: ?Sized>
    Found<R, (Form, Source, P, D, Hops<T, S, A, Z, B>)>
{
    /// For the one method that no decoy can show: an inherent one that hides a trait's.
    #[inline(always)]
    pub fn on_type(&self) -> IfConcrete<R, T> {
        IfConcrete(Key::NEW)
    }
    /// The receivers that come before the rule's, over the last two steps of autoderef.
    pub fn earlier<'a, N, V: ?Sized, Q>(&self, _none: N) -> Earlier<N, V, Q, S::Tried, Z::Tried>
    where
        (Form, S): SameType<'a, T, N, Value = V, Reference = Q>,
        S: Pointing<A, N>,
        Z: Pointing<B, N>,
    {
        never()
    }
}

impl NoRule {
    /// See [`Found`].
    #[inline(always)]
    pub fn on_type(&self) -> Nobody {
        Nobody
    }
    /// See [`Found`].
    pub fn earlier<N>(&self, _none: N) -> Earlier<N, N, N, N, N> {
        never()
    }
}
