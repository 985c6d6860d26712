//! Decides, from the types at one place in the user's code, whether a value has a shadow there or
//! is a constant that needs a zero.
//!
//! A [`Probe`] derefs through its levels, and method lookup stops at the first whose bounds hold.

use std::marker::PhantomData;
use std::ops::Deref;

use super::{Absent, Carrier, Constant, Inert, Mode, Skipped, Tracked, Void, ZeroItems, Zeros};
use crate::rules::{Dead, Key, NoRule};
use crate::{Differentiable, Pointee, evaluation};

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
        D: Fn(A) -> R,
    {
        shadow(pairs)
    }
    /// The same, for one that may change its state.
    #[inline(always)]
    pub fn call_mut<A, R>(self, shadow: &mut D, pairs: A) -> R
    where
        D: FnMut(A) -> R,
    {
        shadow(pairs)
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

/// A way to make the shadow of a constant `T`.
pub trait Lifter<T: ?Sized> {
    /// That shadow.
    type Shadow: ?Sized;
    /// Makes it in a box.
    fn boxed(value: &T) -> Box<Self::Shadow>;
    /// Lends one.
    #[inline(always)]
    fn shared<'a>(value: &'a T) -> &'a Self::Shadow
    where
        Self::Shadow: 'a,
    {
        evaluation::keep(Self::boxed(value))
    }
}

/// A [`Lifter`] for a `T` that has a size.
pub trait OwnedLifter<T>: Lifter<T, Shadow: Sized> {
    /// Makes the shadow.
    #[inline(always)]
    fn owned(value: &T) -> Self::Shadow {
        *Self::boxed(value)
    }
    /// Makes it with a scratch copy behind each `&mut`.
    #[inline(always)]
    fn scratch(value: &T) -> Self::Shadow {
        Self::owned(value)
    }
}

/// Lifts a differentiable type to its zero shadow.
pub struct Zero<M>(PhantomData<M>);

impl<M: Mode, T: Pointee + ?Sized> Lifter<T> for Zero<M> {
    type Shadow = T::Shadow<M>;
    fn boxed(value: &T) -> Box<Self::Shadow> {
        value.pointee_shadow(&mut Zeros)
    }
    #[inline(always)]
    fn shared<'a>(value: &'a T) -> &'a Self::Shadow
    where
        Self::Shadow: 'a,
    {
        value.pointee_zero_ref::<M>()
    }
}

impl<M: Mode, T: Differentiable> OwnedLifter<T> for Zero<M> {
    #[inline(always)]
    fn owned(value: &T) -> T::Shadow<M> {
        value.__shadow(&mut Zeros)
    }
    #[inline(always)]
    fn scratch(value: &T) -> T::Shadow<M> {
        if T::__holds_mut(1) { value.__shadow(&mut || M::ZERO) } else { Self::owned(value) }
    }
}

impl<T> Lifter<T> for ZeroItems {
    type Shadow = Self;
    #[inline(always)]
    fn boxed(_: &T) -> Box<Self> {
        Box::new(Self)
    }
}

impl<T> OwnedLifter<T> for ZeroItems {}

/// Lifts any other type to [`Inert`].
pub struct Opaque;

impl<T: ?Sized> Lifter<T> for Opaque {
    type Shadow = Inert<T>;
    #[inline(always)]
    fn boxed(_: &T) -> Box<Inert<T>> {
        Box::new(Inert::NEW)
    }
}

impl<T> OwnedLifter<T> for Opaque {}

/// The value is a constant `T`, whose shadow `L` makes.
pub struct Lift<L, T: ?Sized>(Key<(L, Key<T>)>);

impl<L, T: ?Sized> Default for Lift<L, T> {
    #[inline(always)]
    fn default() -> Self {
        Self(Key::NEW)
    }
}

impl<L: Lifter<T>, T: ?Sized> Lift<L, T> {
    /// The shadow's type.
    #[inline(always)]
    pub fn key(&self) -> Key<L::Shadow> {
        Key::NEW
    }
    /// `Err`, so that the shadow expression is not evaluated.
    #[inline(always)]
    pub fn split(&self) -> Result<Dead, Self> {
        Err(Self(Key::NEW))
    }
    /// Whether the value is a constant.
    #[inline(always)]
    pub fn is_constant(&self) -> bool {
        true
    }
    /// The shadow of a shared borrow.
    #[inline(always)]
    pub fn lift_ref<'a>(self, value: &'a T) -> &'a L::Shadow
    where
        L::Shadow: 'a,
    {
        L::shared(value)
    }
    /// The shadow of a mutable borrow: a scratch copy, so that what is written there is cut.
    #[inline(always)]
    pub fn lift_mut<'a>(self, value: &T, _root: impl MayCut<L::Shadow>) -> &'a mut L::Shadow {
        evaluation::keep(L::boxed(value))
    }
    /// A constant function has no rule.
    #[inline(always)]
    pub fn no_rule(self) -> NoRule {
        NoRule
    }
    /// What a pattern takes apart in place of a shadow.
    #[inline(always)]
    pub fn absent<A: Default>(self, _root: Root<A>) -> A {
        A::default()
    }
    /// Drops the shadow of a value that is assigned to a constant place.
    #[inline(always)]
    pub fn discard<D>(self, _root: impl MayCut<D>, _shadows: D) {}
}

impl<L: OwnedLifter<T>, T> Lift<L, T> {
    /// The value's shadow.
    #[inline(always)]
    pub fn lift(self, value: &T) -> L::Shadow {
        L::owned(value)
    }
    /// The same, in place of an absent one.
    #[inline(always)]
    pub fn settle<D: Absent>(self, value: &T, _absent: D) -> L::Shadow {
        if D::ON_REQUEST { L::scratch(value) } else { L::owned(value) }
    }
}

/// [`Lift::lift_mut`], for a receiver: the check on the root applies only if the method is found
/// to take `&mut self`.
pub trait Scratch<'a, T: ?Sized, R, D> {
    /// Does so.
    fn scratch(self, value: &T, root: R) -> D;
}

impl<T: ?Sized, R, D> Scratch<'_, T, R, D> for Dead {
    fn scratch(self, _: &T, _: R) -> D {
        match self {}
    }
}

impl<'a, L: Lifter<T, Shadow: 'a>, T: ?Sized, R: MayCut<L::Shadow>>
    Scratch<'a, T, R, &'a mut L::Shadow> for Lift<L, T>
{
    #[inline(always)]
    fn scratch(self, value: &T, root: R) -> &'a mut L::Shadow {
        self.lift_mut(value, root)
    }
}

/// The same in an arm that is not taken, where there is nothing to check.
pub trait NoScratch<D> {}
impl<D> NoScratch<D> for Dead {}
impl<L, T: ?Sized> NoScratch<()> for Lift<L, T> {}

impl Dead {
    /// See [`NoScratch`].
    pub fn scratch<A, R, D>(self, _lift: impl NoScratch<D>, _value: A, _root: R) -> D {
        match self {}
    }
}

/// A variable under which a derivative of shape `D` may be dropped.
#[diagnostic::on_unimplemented(
    message = "an active value may be stored in a type that has no tangent",
    label = "the derivative would be lost here",
    note = "add `#[derive(Differentiable)]` to the type, or wrap the value in `stop_gradient`"
)]
pub trait MayCut<D: ?Sized> {}

/// The variable at the root of a place: `Root<Skipped>` if its type is differentiable, so that its
/// constant parts are constant on request, and otherwise `Root<Void>`.
#[derive(Clone, Copy)]
pub struct Root<A>(pub PhantomData<A>);

impl<D: ?Sized> MayCut<D> for Root<Skipped> {}
#[diagnostic::do_not_recommend]
impl<D: Carrier<Class: IsConstant> + ?Sized> MayCut<D> for Root<Void> {}

/// Holds for [`Constant`] alone.
pub trait IsConstant {}
impl IsConstant for Constant {}

/// Finds a variable's [`Root`], from the key of its shadow.
pub trait FindRoot {
    /// [`Skipped`] or [`Void`].
    type Absent: 'static;
    /// Does so. Through the reference, a closure can use the result without borrowing a local.
    #[inline(always)]
    fn __root(&self) -> &'static Root<Self::Absent> {
        &Root(PhantomData)
    }
}

impl<D: Tracked> FindRoot for Key<D> {
    type Absent = Skipped;
}

impl<D> FindRoot for &Key<D> {
    type Absent = Void;
}
