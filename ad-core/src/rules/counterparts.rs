//! The methods of std's traits that a type may implement many times: `a.add(b)` and `try_into`.

use std::array::TryFromSliceError;
use std::ops;

use super::operators::*;
use super::{
    ByMut, ByRef, ByValue, Counterpart, Dead, Found, Key, MayBeHidden, Name, NoRule, OwnMethod,
    Rule, Sees, name_key, never,
};
use crate::Differentiable;
use crate::compiled::{Flags, NotCompiled, Stack, Survey};
use crate::evaluation::fail;
use crate::general::{Carrier, Flat, IterShadow, Mode, Shared};
use crate::types::{Pair, Shadow};

/// Has an operator's method only if that operator's trait is in scope.
pub struct NeedsImport;
/// Always has it.
pub struct NeedsNothing;

impl<R: Rule, Way> Found<R, Way> {
    /// What to try an operator's method on, in code that is never run.
    pub fn operand(&self) -> Operand<R> {
        never()
    }
}

impl NoRule {
    /// See [`Found`].
    pub fn operand(&self) -> Operand<NoRule> {
        never()
    }
}

/// Tells the rule of an operator's method from any other.
pub struct Operand<R>(Key<R>);

impl<const KEY: u64, M, A, B> Operand<Operator<KEY, M, A, B>> {
    /// Does so.
    pub fn __witness(&self) -> NeedsImport {
        NeedsImport
    }
}

impl<R> ops::Deref for Operand<R> {
    type Target = NeedsNothing;
    fn deref(&self) -> &NeedsNothing {
        &NeedsNothing
    }
}

impl NeedsNothing {
    /// See [`Operand`].
    pub fn __witness(&self) -> Self {
        Self
    }
}

/// Fails because nothing shows that a type's method `name` is its operator's.
#[cold]
pub fn operator_by_name<T: ?Sized>(name: &str) -> ! {
    fail(format!(
        "`{name}` on a `{}` has no derivative rule as a method; write it as an operator",
        std::any::type_name::<T>()
    ))
}

/// The rule of the operator whose method is `KEY`, for an `A` and a `B`.
pub struct Operator<const KEY: u64, M, A, B>(Key<(M, A, B)>);

macro_rules! operator {
    ($name:ident $Rule:ident<$($B:ident)?> $Second:ty, $Form:ty:
     $pairs:ty => $pair:ty, $values:ty => $value:ty) => {
        const _: () = {
            const KEY: u64 = name_key(stringify!($name));

            impl<K: Sees<true>, M: Mode, A, D, $($B: Differentiable)?>
                OwnMethod<Key<$Second>, Counterpart<K>, $Form, M, A, D> for Name<KEY>
            where
                A: $Rule<$($B,)? M, Shadow<M> = D>,
            {
                type Rule = Operator<KEY, M, A, $Second>;
            }

            impl<M: Mode, A: $Rule<$($B,)? M>, $($B: Differentiable)?> Rule
                for Operator<KEY, M, A, $Second>
            {
                const NEW: Self = Self(Key::NEW);
                type Echo = Dead;
                fn survey(_: &mut Survey) {}
            }

            impl<M: Mode, A: $Rule<$($B,)? M>, $($B: Differentiable)?> MayBeHidden
                for Operator<KEY, M, A, $Second>
            {
                #[inline(always)]
                fn verify_not_hidden() {
                    A::verify_not_hidden();
                }
            }

            impl<M: Mode, A: $Rule<$($B,)? M>, $($B: Differentiable)?>
                Operator<KEY, M, A, $Second>
            {
                /// See [`Rule`].
                #[inline(always)]
                pub fn general(self, pairs: $pairs) -> $pair {
                    A::general(pairs)
                }
                /// See [`Rule`]. The compiled tier keeps the operands only of an operator's sign.
                pub fn forward(
                    self, _: &mut Stack, _: Flags, _: $values,
                ) -> ($value, NotCompiled<NoRule>) {
                    never()
                }
            }

            impl NeedsNothing {
                /// See [`Operand`].
                pub fn $name(self, $(_: operator!(@unit $B))?) {}
            }
        };
    };
    (@unit $B:ident) => { () };
}

macro_rules! binary {
    ($($Op:ident $op:ident $Rule:ident, $Assign:ident $assign:ident $AssignRule:ident;)*) => {$(
        operator!($op $Rule<B> B, ByValue:
            (Pair<A, M>, Pair<B, M>) => Pair<A::Output, M>, (A, B) => A::Output);
        operator!($assign $AssignRule<B> B, ByMut:
            ((&mut A, &mut Shadow<A, M>), Pair<B, M>) => ((), ()), (&mut A, B) => ());

        impl ops::$Op<()> for NeedsImport {
            type Output = ();
            fn $op(self, (): ()) {}
        }

        impl ops::$Assign<()> for NeedsImport {
            fn $assign(&mut self, (): ()) {}
        }
    )*};
}
binary! {
    Add add AddRule, AddAssign add_assign AddAssignRule;
    Sub sub SubRule, SubAssign sub_assign SubAssignRule;
    Mul mul MulRule, MulAssign mul_assign MulAssignRule;
    Div div DivRule, DivAssign div_assign DivAssignRule;
    Rem rem RemRule, RemAssign rem_assign RemAssignRule;
}
operator!(neg NegRule<> (), ByValue: (Pair<A, M>,) => Pair<A::Output, M>, (A,) => A::Output);

impl ops::Neg for NeedsImport {
    type Output = ();
    fn neg(self) {}
}

/// The rule of `TryFrom<T>`.
#[diagnostic::on_unimplemented(
    message = "the conversion from `{T}` to `{Self}` has no derivative rule",
    note = "add `#[differentiable]` to its `impl TryFrom`"
)]
pub trait TryFromRule<T: Differentiable, M: Mode>:
    Differentiable + TryFrom<T, Error: Differentiable>
{
    /// See [`Rule`].
    fn general(pairs: (Pair<T, M>,)) -> Pair<Result<Self, Self::Error>, M>;
}

#[diagnostic::do_not_recommend]
impl<'a, M: Mode, T: Differentiable, const N: usize> TryFromRule<&'a [T], M> for &'a [T; N] {
    #[inline]
    fn general(((values, shadows),): (Pair<&'a [T], M>,)) -> Tried<Self, M> {
        (values.try_into(), shadows.try_into().map_err(|_| Flat))
    }
}

#[diagnostic::do_not_recommend]
impl<'a, M: Mode, T: Differentiable + Copy, const N: usize> TryFromRule<&'a [T], M> for [T; N] {
    #[inline]
    fn general(((values, shadows),): (Pair<&'a [T], M>,)) -> Tried<Self, M> {
        let shadow = || std::array::from_fn(|i| values[i].__clone_shadow::<M>(&shadows[i]));
        (values.try_into(), (values.len() == N).then(shadow).ok_or(Flat))
    }
}

#[diagnostic::do_not_recommend]
impl<M: Mode, T: Differentiable, const N: usize> TryFromRule<Vec<T>, M> for [T; N] {
    #[inline]
    fn general(((values, shadows),): (Pair<Vec<T>, M>,)) -> Pair<Result<Self, Vec<T>>, M> {
        (values.try_into(), shadows.try_into())
    }
}

type Tried<A, M> = Pair<Result<A, TryFromSliceError>, M>;

/// The rule of `try_into` on a `T`.
pub struct TryIntoRule<M, T>(Key<(M, T)>);

// The conversion of a constant needs no rule.
impl<K, M: Mode, T: Differentiable<Shadow<M> = D>, D: Carrier<Class = Shared>>
    OwnMethod<(), Counterpart<K>, ByValue, M, T, D> for Name<{ name_key("try_into") }>
{
    type Rule = TryIntoRule<M, T>;
}

impl<M, T> Rule for TryIntoRule<M, T> {
    const NEW: Self = Self(Key::NEW);
    type Echo = Dead;
    fn survey(_: &mut Survey) {}
}

impl<M: Mode, T: Differentiable> TryIntoRule<M, T> {
    /// See [`Rule`].
    #[inline(always)]
    pub fn general<U: TryFromRule<T, M>>(
        self,
        pairs: (Pair<T, M>,),
    ) -> Pair<Result<U, U::Error>, M> {
        U::general(pairs)
    }
    /// See [`Rule`].
    pub fn forward<A, V>(self, _: &mut Stack, _: Flags, _: A) -> (V, NotCompiled<NoRule>) {
        never()
    }
}

/// The rule of `clone` on an iterator whose type is a parameter.
pub struct CloneItems<I, D>(Key<(I, D)>);

impl<K, M, I: Iterator + Clone, D: IterShadow<M, I> + Clone>
    OwnMethod<(), Counterpart<K>, ByRef, M, I, D> for Name<{ name_key("clone") }>
{
    type Rule = CloneItems<I, D>;
}

impl<I, D> Rule for CloneItems<I, D> {
    const NEW: Self = Self(Key::NEW);
    const STD: bool = true;
    type Echo = Dead;
    fn survey(_: &mut Survey) {}
}

impl<I: Clone, D: Clone> CloneItems<I, D> {
    /// See [`Rule`].
    #[inline]
    pub fn general(self, ((items, shadow),): ((&I, &D),)) -> (I, D) {
        (items.clone(), shadow.clone())
    }

    /// See [`Rule`].
    pub fn forward(self, _: &mut Stack, _: Flags, _: (&I,)) -> (I, NotCompiled<NoRule>) {
        never()
    }
}
