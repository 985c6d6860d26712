//! Puts shadows together for struct literals, from the same lists that patterns take apart.

use std::marker::PhantomData;

use super::{Carrier, Has, Inert, IsConstant, Mode, Parts, Skipped, Tracked};
use crate::Differentiable;
use crate::rules::Key;

/// A type with a constructor `KEY`, whose fields have the shadows `P`.
#[diagnostic::on_unimplemented(
    message = "this is not the name of a variant of `{Self}`",
    note = "a variant that holds an active value must be written under its own name"
)]
pub trait Construct<const KEY: u64, M: Mode, P: Parts>: Differentiable + Sized {
    /// The shadow of this value. A field that was not set comes from `base`, or is constant.
    fn __construct(&self, parts: P, base: Option<&Self::Shadow<M>>) -> Self::Shadow<M>;
}

/// The shadow of a struct literal, while its fields are being set.
// It has no bounds, so that a type with no tangent gives one error, at `builder`.
pub struct Builder<T, D, P>(P, fn(&T, P, Option<&D>) -> D);

/// A new value of type `T`. It derefs to the fallback for a type with no tangent.
pub struct Literal<T>(Underived<T>);

/// Starts the shadow of `value`.
#[inline(always)]
pub fn literal_of<T>(_value: &T) -> Literal<T> {
    Literal(Underived(Key::NEW))
}

impl<T> std::ops::Deref for Literal<T> {
    type Target = Underived<T>;
    #[inline(always)]
    fn deref(&self) -> &Underived<T> {
        &self.0
    }
}

impl<T: Differentiable> Literal<T> {
    /// The builder for the constructor `KEY`.
    #[inline(always)]
    pub fn builder<const KEY: u64, M: Mode, P: Parts>(&self) -> Builder<T, T::Shadow<M>, P>
    where
        T: Construct<KEY, M, P>,
    {
        Builder(P::BLANK, T::__construct)
    }
}

/// A new value of a type with no tangent, whose fields must carry no derivative.
pub struct Underived<T>(Key<T>);

impl<T> Underived<T> {
    /// See [`Literal`].
    #[inline(always)]
    pub fn builder<const KEY: u64, M, P>(&self) -> Self
    where
        (): Unused<P>,
    {
        Self(Key::NEW)
    }
    /// See [`Builder`].
    #[inline(always)]
    pub fn field<const KEY: u64, Position>(&self) -> &Self
    where
        (): Unused<Position>,
    {
        self
    }
    /// See [`SetField`].
    #[inline(always)]
    pub fn __set(&self, _shadow: impl FitsIn<T>) {}
    /// See [`Builder`].
    #[inline(always)]
    pub fn finish(self, _value: &T, _base: Option<&Inert<T>>) -> Inert<T> {
        Inert::NEW
    }
}

/// Settles a parameter that only a [`Builder`] needs.
pub trait Unused<P> {}
impl Unused<()> for () {}

/// A shadow that can be dropped when its value is stored in a `T`.
#[diagnostic::on_unimplemented(
    message = "an active value is stored in `{T}`, which has no tangent type",
    note = "add `#[derive(Differentiable)]` to the type, or wrap the value in `stop_gradient`"
)]
pub trait FitsIn<T> {}

#[diagnostic::do_not_recommend]
impl<T, D: Carrier<Class: IsConstant>> FitsIn<T> for D {}

impl<T, D, P> Builder<T, D, P> {
    /// The field with this key.
    #[inline(always)]
    pub fn field<const KEY: u64, Position>(&mut self) -> Field<'_, KEY, P, Position>
    where
        P: Has<KEY, Position>,
    {
        Field(&mut self.0, PhantomData)
    }
    /// The finished shadow.
    #[inline(always)]
    pub fn finish(self, value: &T, base: Option<&D>) -> D {
        (self.1)(value, self.0, base)
    }
}

/// One field of a [`Builder`].
pub struct Field<'a, const KEY: u64, P, Position>(&'a mut P, PhantomData<Position>);

/// Sets a field that has a shadow.
pub trait SetField {
    /// The field's shadow.
    type Shadow;
    /// Does so.
    fn __set(self, shadow: Self::Shadow);
}

impl<const KEY: u64, P: Has<KEY, Position, Field: Tracked>, Position> SetField
    for Field<'_, KEY, P, Position>
{
    type Shadow = P::Field;
    #[inline(always)]
    fn __set(self, shadow: P::Field) {
        self.0.set(shadow);
    }
}

/// Cuts the derivative of what is stored in a skipped field.
pub trait SetSkipped {
    /// Does so.
    #[inline(always)]
    fn __set<D>(&self, _shadow: D) {}
}

impl<const KEY: u64, P: Has<KEY, Position, Field = Skipped>, Position> SetSkipped
    for Field<'_, KEY, P, Position>
{
}

/// Sets a field that is a closure which takes references, and so fits no impl of [`Tracked`].
pub trait SetCallable {
    /// The field's shadow.
    type Shadow;
    /// Does so.
    fn __set(&mut self, shadow: Self::Shadow);
}

impl<const KEY: u64, P: Has<KEY, Position>, Position> SetCallable for Field<'_, KEY, P, Position> {
    type Shadow = P::Field;
    #[inline(always)]
    fn __set(&mut self, shadow: P::Field) {
        self.0.set(shadow);
    }
}

/// One field's shadow in a new value: the given one, else the base's, else zero.
#[inline(always)]
pub fn field_shadow<T: Differentiable, M: Mode>(
    value: &T,
    given: Option<T::Shadow<M>>,
    base: Option<&T::Shadow<M>>,
) -> T::Shadow<M> {
    match (given, base) {
        (Some(shadow), _) => shadow,
        (None, Some(base)) => value.__clone_shadow(base),
        (None, None) => value.__shadow(&mut super::Zeros),
    }
}
