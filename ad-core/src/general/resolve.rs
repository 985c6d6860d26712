//! Decides, from the types at one place in the user's code, whether a value has a shadow there or
//! is a constant that needs a zero.
//!
//! A [`Probe`] derefs through its levels, and method lookup stops at the first whose bounds hold.

use std::ops::Deref;

use super::{Absent, Lift, Mode, Opaque, Tracked, Void, Zero, ZeroItems};
use crate::rules::{Dead, Exact, Key};
use crate::types::{Invoke, InvokeMut};
use crate::{Differentiable, Pointee};

/// A value of type `T` whose shadow expression has type `D`.
pub struct Probe<M, T: ?Sized, D: ?Sized, const LEVEL: u8>(Key<(M, Key<T>, Key<D>)>);

/// Starts a probe.
#[inline(always)]
pub fn probe<M, T: ?Sized, D: ?Sized>(_value: Key<T>, _shadow: Key<D>) -> Probe<M, T, D, 0> {
    Probe(Key::NEW)
}

/// Starts a probe for a value that is known to be constant.
#[inline(always)]
pub fn probe_constant<M, T: ?Sized>(_value: &T) -> Probe<M, T, Void, 2> {
    Probe(Key::NEW)
}

macro_rules! levels {
    ($($from:literal => $to:literal),*) => {$(
        impl<M, T: ?Sized, D: ?Sized> Deref for Probe<M, T, D, $from> {
            type Target = Probe<M, T, D, $to>;
            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &Probe(Key::NEW)
            }
        }
    )*};
}
levels!(0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 6 => 7, 7 => 8);

/// The outcome of a probe.
pub trait Resolve {
    /// [`Live`] or [`Lift`].
    type Outcome: Default;
    /// Finds the outcome.
    #[inline(always)]
    fn __resolve(&self) -> Self::Outcome {
        Self::Outcome::default()
    }
}

/// The same as [`Resolve`], for a name that a pattern binds.
pub trait ResolveBinding {
    /// [`Adapted`], [`Live`] or [`Lift`].
    type Outcome: Default;
    /// Finds the outcome.
    #[inline(always)]
    fn __resolve_binding(&self) -> Self::Outcome {
        Self::Outcome::default()
    }
}

macro_rules! outcomes {
    ($($level:literal [$($generics:tt)*] $T:ty, $D:ty => $outcome:ty;)*) => {$(
        impl<M: Mode, $($generics)*> Resolve for Probe<M, $T, $D, $level> {
            type Outcome = $outcome;
        }
        impl<M: Mode, $($generics)*> ResolveBinding for Probe<M, $T, $D, $level> {
            type Outcome = $outcome;
        }
    )*};
}
// A type that inference has not settled yet meets every bound, so the likeliest case comes first.
// A shadow of the value's own type (levels 5 and 6) is a path through an `Inert`.
outcomes! {
    1 [T: ?Sized, D: Tracked + ?Sized] T, D => Live<D>;
    2 [T: Pointee + ?Sized, D: Absent] T, D => Lift<Zero<M>, T>;
    3 [T: Iterator<Item: Differentiable>, D: Absent] T, D => Lift<ZeroItems, T>;
    4 [T: ?Sized, D: Absent] T, D => Lift<Opaque, T>;
    5 [T: Pointee + ?Sized] T, T => Lift<Zero<M>, T>;
    6 [T: Iterator<Item: Differentiable>] T, T => Lift<ZeroItems, T>;
    7 [T: ?Sized] T, T => Lift<Opaque, T>;
    8 [T: ?Sized, D: ?Sized] T, D => Live<D>;
}

impl<M: Mode, T: Differentiable, D: Tracked> ResolveBinding for Probe<M, T, D, 0> {
    type Outcome = Adapted<T::Shadow<M>>;
}

/// The value has a shadow, of type `D`.
pub struct Live<D: ?Sized>(Key<D>);

impl<D: ?Sized> Default for Live<D> {
    #[inline(always)]
    fn default() -> Self {
        Self(Key::NEW)
    }
}

impl<D: ?Sized> Live<D> {
    /// The shadow's type.
    #[inline(always)]
    pub fn key(&self) -> Key<D> {
        Key::NEW
    }
    /// `Ok`, so that the shadow expression is evaluated.
    #[inline(always)]
    pub fn split(&self) -> Result<Self, Dead> {
        Ok(Self(Key::NEW))
    }
    /// Stands for the shadow, where its class is asked for.
    #[inline(always)]
    pub fn moved(self) -> Exact<D> {
        Exact::NEW
    }

    /// The same for a shared borrow of it.
    #[inline(always)]
    pub fn lent<'a>(self) -> Exact<&'a D> {
        Exact::NEW
    }

    /// Whether the value is a constant.
    #[inline(always)]
    pub fn is_constant(&self) -> bool {
        false
    }
    /// The value's shadow.
    #[inline(always)]
    pub fn settle<T>(self, _value: &T, shadow: D) -> D
    where
        D: Sized,
    {
        shadow
    }
    /// Passes the shadow on; a `&mut` is reborrowed.
    #[inline(always)]
    pub fn value(self, shadow: D) -> D
    where
        D: Sized,
    {
        shadow
    }
    /// The same, where the result's type must be known even if this is [`Dead`].
    #[inline(always)]
    pub fn reborrow(&self, shadow: D) -> D
    where
        D: Sized,
    {
        shadow
    }
    /// Passes a borrow of the shadow on.
    #[inline(always)]
    pub fn pass<R>(&self, shadow: R) -> R {
        shadow
    }
    /// Calls the shadow of a function.
    #[inline(always)]
    pub fn call<A, R>(self, shadow: &D, pairs: A) -> R
    where
        D: Invoke<A, R>,
    {
        shadow.call_shared(pairs)
    }
    /// The same, for one that may change its state.
    #[inline(always)]
    pub fn call_mut<A, R>(self, shadow: &mut D, pairs: A) -> R
    where
        D: InvokeMut<A, R>,
    {
        shadow.call_unique(pairs)
    }
    /// Stores the shadow of an assigned value.
    #[inline(always)]
    pub fn store(self, place: &mut D, shadow: D)
    where
        D: Sized,
    {
        *place = shadow;
    }
}

/// A part of a shadow that may be behind more references than its binding is.
pub struct Adapted<D>(Key<D>);

impl<D> Default for Adapted<D> {
    #[inline(always)]
    fn default() -> Self {
        Self(Key::NEW)
    }
}

impl<D> Adapted<D> {
    /// The binding's shadow.
    #[inline(always)]
    pub fn settle<T>(self, _value: &T, part: impl Adapt<D>) -> D {
        part.adapt()
    }
}

/// Strips the references that a pattern looked through.
pub trait Adapt<D> {
    /// Does so.
    fn adapt(self) -> D;
}

macro_rules! adapt {
    ($([$($generics:tt)*] $from:ty => $to:ty, |$part:ident| $body:expr;)*) => {$(
        impl<$($generics)*> Adapt<$to> for $from {
            #[inline(always)]
            fn adapt(self) -> $to {
                let $part = self;
                $body
            }
        }
    )*};
}
adapt! {
    [D] D => D, |part| part;
    [D: Copy] &D => D, |part| *part;
    [D: Copy] &mut D => D, |part| *part;
    [D: Copy] &&D => D, |part| **part;
    [D: Copy] &&&D => D, |part| ***part;
    ['a, D: ?Sized] &'a mut D => &'a D, |part| part;
}
