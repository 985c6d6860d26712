//! The rules of casts, `?`, repetition, and std's traits that convert, fold and collect.

use std::ops::ControlFlow;

use crate::Differentiable;
use crate::compiled::{Arithmetic, Copied, Flags, Reverse, Split, Stack};
use crate::general::{Carrier, Flat, Float, Inert, IsConstant, Mode, Shared, Void, out_of_step};
use crate::rules::OwnedNumber;
use crate::types::{Pair, Shadow, constant};

/// The shadow of something that `as` can turn into a number.
pub trait CastSource<M> {
    /// Its derivative.
    fn derivative(self) -> M;
}

impl<M> CastSource<M> for Float<M> {
    #[inline(always)]
    fn derivative(self) -> M {
        self.0
    }
}

impl<M: Mode> CastSource<M> for Flat {
    #[inline(always)]
    fn derivative(self) -> M {
        M::ZERO
    }
}

/// The result of a cast, with its shadow.
#[inline(always)]
pub fn cast<M: Mode, T: OwnedNumber>(value: T, source: impl CastSource<M>) -> Pair<T, M> {
    (value, T::carry(|| source.derivative()))
}

/// The shadows of `vec![value; len]`.
pub fn repeat_shadow<M: Mode, T: Differentiable>(
    values: &[T],
    shadow: Shadow<T, M>,
) -> Vec<Shadow<T, M>> {
    let shadows = values.iter().map(|value| value.__clone_shadow(&shadow));
    shadows.collect()
}

/// The shadows of `[value; N]`.
#[inline(always)]
pub fn repeat_array_shadow<M: Mode, T: Differentiable, const N: usize>(
    values: &[T; N],
    shadow: Shadow<T, M>,
) -> [Shadow<T, M>; N] {
    std::array::from_fn(|i| values[i].__clone_shadow(&shadow))
}

/// A pair that `?` can be applied to.
pub trait Branch {
    /// The pair with which the code goes on.
    type Continue;
    /// What it returns with.
    type Break;
    /// Decides.
    fn branch(self) -> Result<Self::Continue, Self::Break>;
}

impl<T, D> Branch for (Option<T>, Option<D>) {
    type Continue = (T, D);
    type Break = ();
    #[inline(always)]
    fn branch(self) -> Result<(T, D), ()> {
        self.0.zip(self.1).ok_or(())
    }
}

impl<T, D, E, F> Branch for (Result<T, E>, Result<D, F>) {
    type Continue = (T, D);
    type Break = (E, F);
    #[inline(always)]
    fn branch(self) -> Result<(T, D), (E, F)> {
        match self {
            (Ok(value), Ok(shadow)) => Ok((value, shadow)),
            (Err(error), Err(shadow)) => Err((error, shadow)),
            _ => out_of_step(),
        }
    }
}

/// What `?` returns with from a `ControlFlow`.
pub struct Broken<B, D>(B, D);

impl<B, E, C, D> Branch for (ControlFlow<B, C>, ControlFlow<E, D>) {
    type Continue = (C, D);
    type Break = Broken<B, E>;
    #[inline(always)]
    fn branch(self) -> Result<(C, D), Broken<B, E>> {
        match self {
            (ControlFlow::Continue(value), ControlFlow::Continue(shadow)) => Ok((value, shadow)),
            (ControlFlow::Break(value), ControlFlow::Break(shadow)) => Err(Broken(value, shadow)),
            _ => out_of_step(),
        }
    }
}

impl<B, C> Branch for (ControlFlow<B, C>, Void) {
    type Continue = (C, Void);
    type Break = (B,);
    #[inline(always)]
    fn branch(self) -> Result<(C, Void), (B,)> {
        match self.0 {
            ControlFlow::Continue(value) => Ok((value, Void)),
            ControlFlow::Break(value) => Err((value,)),
        }
    }
}

macro_rules! constant_branch {
    ($([$($generics:tt)*] $shadow:ty),*) => {$(
        impl<T, $($generics)*> Branch for (Option<T>, $shadow) {
            type Continue = (T, Void);
            type Break = ();
            #[inline(always)]
            fn branch(self) -> Result<(T, Void), ()> {
                self.0.map(|value| (value, Void)).ok_or(())
            }
        }

        impl<T, E, $($generics)*> Branch for (Result<T, E>, $shadow) {
            type Continue = (T, Void);
            type Break = (E, Void);
            #[inline(always)]
            fn branch(self) -> Result<(T, Void), (E, Void)> {
                self.0.map(|value| (value, Void)).map_err(|error| (error, Void))
            }
        }
    )*};
}
constant_branch!([] Void, [U] Inert<U>);

/// A pair that `?` can return, given a `Break` of type `R`.
pub trait FromBreak<M, R> {
    /// Makes it.
    fn from_break(residual: R) -> Self;
}

impl<M, T, D> FromBreak<M, ()> for (Option<T>, Option<D>) {
    #[inline(always)]
    fn from_break((): ()) -> Self {
        (None, None)
    }
}

impl<M, B, E, C, D> FromBreak<M, Broken<B, E>> for (ControlFlow<B, C>, ControlFlow<E, D>) {
    #[inline(always)]
    fn from_break(Broken(value, shadow): Broken<B, E>) -> Self {
        (ControlFlow::Break(value), ControlFlow::Break(shadow))
    }
}

impl<M: Mode, B: Differentiable<Shadow<M> = E>, E, C, D> FromBreak<M, (B,)>
    for (ControlFlow<B, C>, ControlFlow<E, D>)
{
    #[inline(always)]
    fn from_break((value,): (B,)) -> Self {
        let (value, shadow) = constant::<B, M>(value);
        (ControlFlow::Break(value), ControlFlow::Break(shadow))
    }
}

impl<M, T, D, E, F, Error, ErrorShadow> FromBreak<M, (E, F)>
    for (Result<T, Error>, Result<D, ErrorShadow>)
where
    F: Carrier<Class: ConvertError<M, E, F, Error, Shadow = ErrorShadow>>,
{
    #[inline(always)]
    fn from_break((error, shadow): (E, F)) -> Self {
        let (error, shadow) = F::Class::convert(error, shadow);
        (Err(error), Err(shadow))
    }
}

/// The conversion that `?` makes. That of a constant error needs no rule.
pub trait ConvertError<M, E, F, Error> {
    /// The shadow of the new error.
    type Shadow;
    /// Converts.
    fn convert(error: E, shadow: F) -> (Error, Self::Shadow);
}

impl<M: Mode, E, F, Error: Differentiable + From<E>, C: IsConstant> ConvertError<M, E, F, Error>
    for C
{
    type Shadow = Shadow<Error, M>;
    fn convert(error: E, _: F) -> Pair<Error, M> {
        constant(error.into())
    }
}

impl<M: Mode, E: Differentiable, Error: FromRule<E, M>> ConvertError<M, E, Shadow<E, M>, Error>
    for Shared
{
    type Shadow = Shadow<Error, M>;
    fn convert(error: E, shadow: Shadow<E, M>) -> Pair<Error, M> {
        Error::general(((error, shadow),))
    }
}

/// The rule of `From<T>`, and so of `into`.
#[diagnostic::on_unimplemented(
    message = "converting `{T}` to `{Self}` has no derivative rule",
    note = "add `#[differentiable]` to the `impl From`"
)]
pub trait FromRule<T: Differentiable, M: Mode>: Differentiable + From<T> {
    /// What the compiled tier keeps.
    type Saved: Reverse;

    /// See [`Rule`](super::Rule).
    fn general(pairs: (Pair<T, M>,)) -> Pair<Self, M>;

    /// See [`Rule`](super::Rule).
    #[inline(always)]
    fn forward(_: &mut Stack, _: Flags, (source,): (T,)) -> (Self, Self::Saved) {
        (source.into(), Self::Saved::default())
    }
}

impl<M: Mode, T: Differentiable> FromRule<T, M> for T {
    type Saved = Copied;

    #[inline(always)]
    fn general((pair,): (Pair<T, M>,)) -> Pair<T, M> {
        pair
    }
}

#[diagnostic::do_not_recommend]
impl<M: Mode> FromRule<f32, M> for f64 {
    type Saved = Arithmetic<super::Sum, false>;

    #[inline(always)]
    fn general(((value, shadow),): (Pair<f32, M>,)) -> Pair<f64, M> {
        (value.into(), shadow)
    }
}

/// The rule of `Sum` (`PRODUCT` is false) or of `Product`, over items of type `T`.
#[diagnostic::on_unimplemented(
    message = "summing or multiplying `{T}` into `{Self}` has no derivative rule",
    note = "add `#[differentiable]` to the `impl Sum` or `impl Product`"
)]
pub trait FoldRule<const PRODUCT: bool, T: Differentiable, M: Mode>:
    Differentiable + Sized
{
    /// Folds the items.
    fn general(pairs: impl Iterator<Item = Pair<T, M>>) -> Pair<Self, M>;
}

macro_rules! folds {
    ($($number:ty),*) => {$(
        folds!(@one $number, $number, false, Sum sum AddAssignRule);
        folds!(@one $number, &'a $number, false, Sum sum AddAssignRule);
        folds!(@one $number, $number, true, Product product MulAssignRule);
        folds!(@one $number, &'a $number, true, Product product MulAssignRule);
    )*};
    (@one $number:ty, $item:ty, $product:literal, $Trait:ident $fold:ident $Rule:ident) => {
        #[allow(clippy::extra_unused_lifetimes, reason = "an owned item has none")]
        impl<'a, M: Mode> FoldRule<$product, $item, M> for $number {
            #[inline]
            fn general(pairs: impl Iterator<Item = Pair<$item, M>>) -> Pair<Self, M> {
                // Starting where std does keeps the sign of a zero sum.
                let start: Self = std::iter::$Trait::$fold(std::iter::empty::<Self>());
                pairs.fold(constant::<Self, M>(start), |(mut total, mut shadow), pair| {
                    <Self as super::$Rule<$item, M>>::general(((&mut total, &mut shadow), pair));
                    (total, shadow)
                })
            }
        }
    };
}
folds!(f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

/// The value that `?` goes on with, in code that only fixes types.
pub fn unwrapped<C: Split>(_: C) -> C::Value {
    super::never()
}

impl<const PRODUCT: bool, T, S, E, M: Mode> FoldRule<PRODUCT, Result<T, E>, M> for Result<S, E>
where
    T: Differentiable,
    S: FoldRule<PRODUCT, T, M>,
    E: Differentiable,
{
    fn general(pairs: impl Iterator<Item = Pair<Result<T, E>, M>>) -> Pair<Self, M> {
        let mut failure = None;
        let items =
            pairs.map_while(|pair| pair.branch().map_err(|error| failure = Some(error)).ok());
        let (total, shadow) = S::general(items);
        failure.map_or((Ok(total), Ok(shadow)), |(error, shadow)| (Err(error), Err(shadow)))
    }
}

impl<const PRODUCT: bool, T, S, M: Mode> FoldRule<PRODUCT, Option<T>, M> for Option<S>
where
    T: Differentiable,
    S: FoldRule<PRODUCT, T, M>,
{
    fn general(pairs: impl Iterator<Item = Pair<Option<T>, M>>) -> Pair<Self, M> {
        let mut whole = true;
        let total =
            S::general(pairs.map_while(|pair| pair.branch().map_err(|()| whole = false).ok()));
        whole.then_some(total).unzip()
    }
}

/// The rule of `FromIterator<T>`, for items with the shadow `D`.
#[diagnostic::on_unimplemented(
    message = "collecting `{T}` into `{Self}` has no derivative rule",
    note = "add `#[differentiable]` to its `impl FromIterator`"
)]
pub trait CollectRule<M, T, D>: Sized {
    /// The collection's shadow.
    type Shadow;
    /// Collects the items.
    fn collect(pairs: impl Iterator<Item = (T, D)>) -> (Self, Self::Shadow);
}

/// `#[differentiable]` on `impl Ord`, which gives the method `KEY` a rule: `max`, `min` or `clamp`.
/// `OWN` says that the type has a `#[differentiable]` method of that name, which comes first.
pub trait OrdRule<const KEY: u64, const OWN: bool>: Ord {
    /// Ends the evaluation if the type has a plain method of that name.
    fn verify();
}

/// Whether the function returns `()`.
pub const fn returns_unit<R>(_function: fn() -> R) -> bool {
    size_of::<R>() == 0
}
