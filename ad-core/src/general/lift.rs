//! The shadows of constants, and the checks that no derivative is written into one by accident.

use std::cell::OnceCell;
use std::marker::PhantomData;

use super::{Absent, Carrier, Constant, Inert, Mode, Skipped, Tracked, Void, ZeroItems, Zeros};
use crate::rules::{Dead, Key, NoRule};
use crate::types::Search;
use crate::{Differentiable, Pointee, evaluation};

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
    /// Whether a `T` may hold a cell, or a reference that leads to one.
    #[inline(always)]
    fn may_reach_cell() -> bool {
        false
    }
}

/// A [`Lifter`] for a `T` that has a size.
pub trait OwnedLifter<T>: Lifter<T, Shadow: Sized> {
    /// Makes the shadow.
    #[inline(always)]
    fn owned(value: &T) -> Self::Shadow {
        *Self::boxed(value)
    }
    /// Makes it, from the one in `memory` if that saves a search.
    #[inline(always)]
    fn again(value: &T, _memory: &OnceCell<Self::Shadow>) -> Self::Shadow {
        Self::owned(value)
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
    #[inline(always)]
    fn may_reach_cell() -> bool {
        T::pointee_holds(Search::SHARED)
    }
}

impl<M: Mode, T: Differentiable> OwnedLifter<T> for Zero<M> {
    #[inline(always)]
    fn owned(value: &T) -> T::Shadow<M> {
        value.__shadow(&mut Zeros)
    }
    #[inline(always)]
    fn again(value: &T, memory: &OnceCell<T::Shadow<M>>) -> T::Shadow<M> {
        match T::__holds(Search::SHARED) && !T::__holds(Search::UNIQUE) {
            true => value.__clone_shadow(memory.get_or_init(|| Self::owned(value))),
            false => Self::owned(value),
        }
    }
    #[inline(always)]
    fn scratch(value: &T) -> T::Shadow<M> {
        if T::__holds(Search::UNIQUE) {
            value.__shadow(&mut || M::ZERO)
        } else {
            Self::owned(value)
        }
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

/// The shadow of a value whose type was taken to have no tangent.
#[inline(always)]
pub fn inert<T>(_value: &T, _shadow: impl Carrier<Class = Constant>) -> Inert<T> {
    Inert::NEW
}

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
    /// Whether a method that only changes the value can do without its rule. A cell's rule must
    /// see what is written.
    #[inline(always)]
    pub fn is_constant(&self) -> bool {
        !L::may_reach_cell()
    }
    /// The shadow of a shared borrow.
    #[inline(always)]
    pub fn lift_ref<'a>(self, value: &'a T) -> &'a L::Shadow
    where
        L::Shadow: 'a,
    {
        L::shared(value)
    }
    /// The same, for a place that has not changed since `memory` was filled.
    #[inline(always)]
    pub fn lift_ref_once<'a>(self, value: &'a T, memory: &OnceCell<&'a L::Shadow>) -> &'a L::Shadow
    where
        L::Shadow: 'a,
    {
        memory.get_or_init(|| L::shared(value))
    }

    /// The shadow of a mutable borrow: a scratch copy, so that what is written there is cut.
    #[inline(always)]
    pub fn lift_mut<'a>(self, value: &T, _root: impl MayCut<L::Shadow>) -> &'a mut L::Shadow {
        evaluation::keep(L::boxed(value))
    }
    /// Stands for the shadow, where its class is asked for.
    #[inline(always)]
    pub fn moved(self) -> Void {
        Void
    }

    /// The same for a shared borrow of it.
    #[inline(always)]
    pub fn lent(self) -> Void {
        Void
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
    /// The same, for a place that has not changed since `memory` was filled.
    #[inline(always)]
    pub fn lift_once(self, value: &T, memory: &OnceCell<L::Shadow>) -> L::Shadow {
        L::again(value, memory)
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
    note = "add `#[derive(Differentiable)]` to the type, or wrap the value in `stop_gradient`",
    note = "if this calls a `&mut self` method that is named like one of std's that only reads, \
            write the call as `Type::method(&mut value, ..)`"
)]
pub trait MayCut<D: ?Sized> {}

/// The variable at the root of a place: `Root<Skipped>` if its type is differentiable, so that its
/// constant parts are constant on request, and otherwise `Root<Void>`.
#[derive(Clone, Copy)]
pub struct Root<A>(pub PhantomData<A>);

impl<D: ?Sized> MayCut<D> for Root<Skipped> {}
#[diagnostic::do_not_recommend]
impl<D: Carrier<Class: IsConstant> + ?Sized> MayCut<D> for Root<Void> {}

/// Holds for the classes that carry no derivative.
pub trait IsConstant {}
impl IsConstant for Constant {}
impl IsConstant for super::Shaped {}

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
