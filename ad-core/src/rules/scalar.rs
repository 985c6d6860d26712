//! The one-line rule for a method of `f32` and `f64`.

use super::{Dead, Key, Rule};
use crate::Differentiable;
use crate::compiled::{Flags, Sloped, Stack, Survey};
use crate::general::{Flat, Float, Mode};
use crate::tape::{Carry, Curve, Smooth};

/// The partial derivatives of a function of `N` numbers.
pub trait Slopes<const N: usize> {
    /// Whether a slope costs less than a test of whether it is needed.
    const CHEAP: bool = false;
    /// Whether each slope is 1 or -1, so that no product with it needs a guard.
    const UNIT: bool = false;
    /// The slope with respect to the input at `index`.
    fn slope(index: usize, inputs: [f64; N], output: f64) -> f64;
    /// The same by its textbook formula, of which only the derivatives are used.
    fn smooth<C: Carry>(index: usize, inputs: [Smooth<C>; N], output: Smooth<C>) -> Smooth<C>;
    /// The rule as the tape keeps it. Behind this pointer it is compiled once, not for each user.
    fn curve() -> &'static Curve;
    /// Whether the slopes are known to be constants, given which inputs are not.
    #[inline(always)]
    fn is_linear(_is_active: impl Fn(usize) -> bool) -> bool {
        false
    }
}

/// A float or an integer, or a reference to one.
pub trait Number: Differentiable + Copy {
    /// The value, widened.
    fn widen(self) -> f64;
    /// The derivative in a shadow: zero for an integer.
    fn carried<M: Mode>(shadow: Self::Shadow<M>) -> M;
}

/// A [`Number`] that is no reference.
pub trait OwnedNumber: Number {
    /// The shadow with this derivative, which an integer does not compute.
    fn carry<M: Mode>(derivative: impl FnOnce() -> M) -> Self::Shadow<M>;
    /// The shadow of the result of the function whose rule is `R`.
    #[inline(always)]
    fn chained<M: Mode, R: Slopes<N>, const N: usize>(
        inputs: [f64; N],
        output: f64,
        shadows: [M; N],
    ) -> Self::Shadow<M> {
        Self::carry(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || M::chain::<R, N>(inputs, output, shadows),
        )
    }
    /// The derivative in a borrowed shadow.
    fn carried_by<M: Mode>(shadow: &Self::Shadow<M>) -> M;
}

macro_rules! numbers {
    ($($type:ty),* => $Shadow:ty, |$d:pat_param| $carried:expr, |$f:pat_param| $carry:expr) => {$(
        impl Number for $type {
            #[inline(always)]
            fn widen(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn carried<M: Mode>($d: $Shadow) -> M {
                $carried
            }
        }

        impl OwnedNumber for $type {
            #[inline(always)]
            fn carry<M: Mode>($f: impl FnOnce() -> M) -> $Shadow {
                $carry
            }
            #[inline(always)]
            fn carried_by<M: Mode>(shadow: &$Shadow) -> M {
                Self::carried(*shadow)
            }
        }
    )*};
}
numbers!(f32, f64 => Float<M>, |shadow| shadow.0, |derivative| Float(derivative()));
numbers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => Flat,
    |_| M::ZERO, |_| Flat
);

impl<T: OwnedNumber> Number for &T {
    #[inline(always)]
    fn widen(self) -> f64 {
        T::widen(*self)
    }
    #[inline(always)]
    fn carried<M: Mode>(shadow: &T::Shadow<M>) -> M {
        T::carried_by(shadow)
    }
}

/// A method of the float type `F`, whose arguments, `self` included, are the tuple `A`.
pub trait ScalarMethod<F, A> {
    /// Calls it.
    fn apply(arguments: A) -> F;
}

/// The rule that `S` states, in mode `M`, for the float type `F` and the arguments `A`.
pub struct ScalarRule<S, M, F, A>(Key<(S, M, F, A)>);

impl<S: ScalarMethod<F, A>, M, F, A> Rule for ScalarRule<S, M, F, A> {
    const NEW: Self = Self(Key::NEW);
    type Echo = Dead;
    fn survey(_: &mut Survey) {}
}

macro_rules! arity {
    ($N:literal: $($index:tt $A:ident)*) => {
        impl<S, M: Mode, F: OwnedNumber, $($A: Number),*> ScalarRule<S, M, F, ($($A,)*)>
        where
            S: ScalarMethod<F, ($($A,)*)> + Slopes<$N>,
        {
            /// See [`Rule`].
            #[inline(always)]
            pub fn general(self, pairs: ($(($A, $A::Shadow<M>),)*)) -> (F, F::Shadow<M>) {
                let inputs = [$(pairs.$index.0.widen()),*];
                let output = S::apply(($(pairs.$index.0,)*));
                let shadows = [$($A::carried(pairs.$index.1)),*];
                (output, F::chained::<M, S, $N>(inputs, output.widen(), shadows))
            }

            /// See [`Rule`]. The slopes are found beside the value, with which they share work.
            #[inline(always)]
            pub fn forward(
                self,
                _: &mut Stack,
                flags: Flags,
                arguments: ($($A,)*),
            ) -> (F, Sloped<S, $N>) {
                let inputs = [$(arguments.$index.widen()),*];
                let output = S::apply(arguments);
                let slopes = [$(
                    if flags.is_active($index) {
                        S::slope($index, inputs, output.widen())
                    } else {
                        0.0
                    }
                ),*];
                (output, Sloped::new(slopes))
            }
        }
    };
}
arity!(1: 0 A);
arity!(2: 0 A 1 B);
arity!(3: 0 A 1 B 2 C);
