//! `map` and its like, on an array, an `Option` or another crate's array.
//!
//! A type of the user's may have a method of such a name, with bounds that a closure which records
//! does not meet. So the call as written only fixes types, and a stand-in takes that closure.

use super::Iterates;
use crate::rules::{Dead, Key, never};

/// A value of the key's type, for code that only fixes types.
pub fn conjure<T>(_key: Key<T>) -> T {
    never()
}

/// The receiver is std's.
pub struct Eager;

/// It is an array that a map only borrows.
pub struct Lending;

/// Such an array.
pub trait Mapped<'a> {
    /// What has its maps. They call the closure once for each entry, in the order of its tangent's.
    type Lent;
    /// Makes that.
    fn lend(&'a self) -> Self::Lent;
}

impl<'a, T: Mapped<'a> + ?Sized> Mapped<'a> for &T {
    type Lent = T::Lent;
    #[inline(always)]
    fn lend(&'a self) -> T::Lent {
        T::lend(self)
    }
}

impl<'a, T: Mapped<'a> + ?Sized> Mapped<'a> for &mut T {
    type Lent = T::Lent;
    #[inline(always)]
    fn lend(&'a self) -> T::Lent {
        T::lend(self)
    }
}

/// It is neither. This has no values, so the receiver is not moved.
pub enum Foreign {}

/// Finds out which, from the receiver's key. The outcome is an `Err` if the receiver is borrowed.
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
        impl<$($generics)*> FindEager<Result<Eager, Dead>, true> for Key<$type> {
            #[inline(always)]
            fn __eager(&self) -> Result<Eager, Dead> {
                Ok(Eager)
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

impl<'a, T: Mapped<'a> + ?Sized> FindEager<Result<Dead, Lending>, true> for Key<T> {
    #[inline(always)]
    fn __eager(&self) -> Result<Dead, Lending> {
        Err(Lending)
    }
}

impl<T: ?Sized> FindEager<Result<Foreign, Dead>, false> for &Key<T> {
    fn __eager(&self) -> Result<Foreign, Dead> {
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

impl Lending {
    /// Gives what has the receiver's maps.
    #[inline(always)]
    pub fn receive<'a, T: Mapped<'a> + ?Sized, F>(self, receiver: &'a T, _: Key<F>) -> T::Lent {
        receiver.lend()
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

    pub fn mapv<A, R, V>(self, closure: impl FnOnce(A) -> R) -> V
    where
        F: FnOnce(A) -> R,
    {
        self.map(closure)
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
