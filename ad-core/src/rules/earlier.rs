//! Has rustc check that no plain method comes before the one whose rule was found.
//!
//! In code that is never run, a call tries the method's name on the receivers that rustc would
//! have tried first, with a decoy in scope that every type has. Each try must find the decoy.

use std::ops::Deref;

use super::{
    Borrowed, ByMut, ByRef, ByValue, Direct, Found, Key, NoRule, Owned, Rule, Through, never,
};

/// Stands where there is nothing to try.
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
pub trait Pointing<T: ?Sized> {
    /// `T` if so.
    type Tried: ?Sized;
}

/// A method's form and how its `T` was reached.
pub trait SameType<T: ?Sized> {
    /// `T`, if a method that takes it by value would come first.
    type Value: ?Sized;
    /// `T`, if one that takes `&self` would.
    type Reference: ?Sized;
}

macro_rules! owners {
    ($($source:ty => $tried:ty;)*) => {$(
        impl<T: ?Sized> Pointing<T> for $source {
            type Tried = $tried;
        }
    )*};
}
owners! {
    Direct => Nobody;
    Borrowed => Nobody;
    Owned => T;
}

macro_rules! same_type {
    ($([$($generics:tt)*] $form:ty, $source:ty => $value:ty, $reference:ty;)*) => {$(
        impl<T: ?Sized, $($generics)*> SameType<T> for ($form, $source) {
            type Value = $value;
            type Reference = $reference;
        }
    )*};
}
same_type! {
    [] ByValue, Direct => Nobody, Nobody;
    [] ByValue, Owned => Nobody, Nobody;
    [] ByValue, Borrowed => Nobody, T;
    [] ByRef, Direct => T, Nobody;
    [] ByRef, Owned => T, Nobody;
    [] ByRef, Borrowed => Nobody, Nobody;
    [] ByMut, Direct => T, T;
    [] ByMut, Owned => T, T;
    [] ByMut, Borrowed => Nobody, Nobody;
    [Form, Source] Through<Form>, Source => Nobody, Nobody;
}

/// The receivers to try.
pub struct Earlier<Value: ?Sized, Reference: ?Sized, A: ?Sized, B: ?Sized>(
    Key<(Key<Value>, Key<Reference>, Key<A>, Key<B>)>,
);

impl<V: ?Sized, R: ?Sized, A: ?Sized, B: ?Sized> Earlier<V, R, A, B> {
    /// For a decoy that takes `self`.
    pub fn value(&self) -> IfSized<V> {
        never()
    }
    /// For the same.
    pub fn reference(&self) -> &R {
        never()
    }
    /// For a decoy that takes `&mut self`.
    pub fn owners(&self) -> &(Box<A>, Box<B>) {
        never()
    }
}

/// Gives a `T` if that has a size, and otherwise [`Nobody`].
pub struct IfSized<T: ?Sized>(Key<T>);

impl<T> IfSized<T> {
    /// Does so.
    pub fn __sized(&self) -> T {
        never()
    }
}

/// Has the rule `R` check for a method that hides it, unless `T` is a type parameter, on which
/// rustc sees none. An auto trait tells them apart: a parameter has only those that it is given.
pub struct IfConcrete<R, T: ?Sized>(Key<(R, Key<T>)>);

impl<R: Rule, T: Unpin + ?Sized> IfConcrete<R, T> {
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

impl<T: ?Sized> Deref for IfSized<T> {
    type Target = Nobody;
    fn deref(&self) -> &Nobody {
        &Nobody
    }
}

impl Nobody {
    /// See [`IfConcrete`].
    #[inline(always)]
    pub fn __verify(&self) {}
    /// See [`IfSized`].
    pub fn __sized(&self) -> Self {
        Self
    }
}

type Hops<T, S, A, Z, B> = (Key<T>, (S, Key<A>), (Z, Key<B>));

impl<R, Form, Source, P, D, T: ?Sized, S: Pointing<A>, A: ?Sized, Z: Pointing<B>, B: ?Sized>
    Found<R, (Form, Source, P, D, Hops<T, S, A, Z, B>)>
{
    /// For the one method that no decoy can show: an inherent one that hides a trait's.
    #[inline(always)]
    pub fn on_type(&self) -> IfConcrete<R, T> {
        IfConcrete(Key::NEW)
    }
    /// The receivers that come before the rule's, over the last two steps of autoderef.
    pub fn earlier<Value: ?Sized, Reference: ?Sized>(
        &self,
    ) -> Earlier<Value, Reference, S::Tried, Z::Tried>
    where
        (Form, S): SameType<T, Value = Value, Reference = Reference>,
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
    pub fn earlier(&self) -> Earlier<Nobody, Nobody, Nobody, Nobody> {
        never()
    }
}
