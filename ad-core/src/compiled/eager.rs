//! `map` and its like, on an array or an `Option`.
//!
//! A type of the user's may have a method of such a name, with bounds that a closure which records
//! does not meet. So the call as written only fixes types, and a stand-in takes that closure.

use super::Iterates;
use crate::rules::{Key, never};

/// A value of the key's type, for code that only fixes types.
pub fn conjure<T>(_key: Key<T>) -> T {
    never()
}

/// The receiver is std's.
pub struct Eager;

/// It is not. This has no values, so the receiver is not moved.
pub enum Foreign {}

/// Finds out which, from the receiver's key.
pub trait FindEager<Outcome, const IS: bool> {
    /// Does so.
    fn __eager(&self) -> Outcome;

    /// The same, for a survey.
    fn __is_eager(&self) -> Iterates<IS> {
        Iterates
    }
}

macro_rules! eager {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> FindEager<Eager, true> for Key<$type> {
            #[inline(always)]
            fn __eager(&self) -> Eager {
                Eager
            }
        }
    )*};
}

eager! {
    [T, const N: usize] [T; N];
    [T, const N: usize] &[T; N];
    [T] Option<T>;
    [T] &Option<T>;
}

impl<T: ?Sized> FindEager<Foreign, false> for &Key<T> {
    fn __eager(&self) -> Foreign {
        never()
    }
}

impl Eager {
    /// Passes the receiver on.
    #[inline(always)]
    pub fn receive<T, F>(self, receiver: T, _closure: Key<F>) -> T {
        receiver
    }
}

impl Foreign {
    /// Gives the stand-in.
    pub fn receive<T, F>(self, _receiver: T, _closure: Key<F>) -> StandIn<F> {
        match self {}
    }
}

/// Takes any closure that has the signature of `F`.
pub struct StandIn<F>(Key<F>);

#[allow(missing_docs, reason = "each stands for the user's method of its name")]
impl<F> StandIn<F> {
    pub fn map<A, R, V>(self, _: impl FnOnce(A) -> R) -> V
    where
        F: FnOnce(A) -> R,
    {
        never()
    }

    pub fn and_then<A, R, V>(self, closure: impl FnOnce(A) -> R) -> V
    where
        F: FnOnce(A) -> R,
    {
        self.map(closure)
    }

    pub fn map_or<A, R, V>(self, _: impl Sized, closure: impl FnOnce(A) -> R) -> V
    where
        F: FnOnce(A) -> R,
    {
        self.map(closure)
    }

    pub fn unwrap_or_else<R, V>(self, _: impl FnOnce() -> R) -> V
    where
        F: FnOnce() -> R,
    {
        never()
    }
}
