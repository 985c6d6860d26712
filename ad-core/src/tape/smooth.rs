//! A number that carries its own derivative, so that a rule's slope can be differentiated.

use std::cmp::Ordering;
use std::ops;

use crate::general::{Lanes, Mode};
use crate::rules::{Difference, Negation, Product, Quotient, Slopes, Sum};
use crate::tape::Slot;

/// What a [`Smooth`] carries.
pub trait Carry: Copy {
    /// What a constant carries.
    const NOTHING: Self;
    /// See [`Mode::chain`].
    fn through<R: Slopes<N>, const N: usize>(inputs: [f64; N], output: f64, own: [Self; N])
    -> Self;
}

impl Carry for Slot {
    const NOTHING: Self = Self::ZERO;
    fn through<R: Slopes<N>, const N: usize>(
        inputs: [f64; N],
        output: f64,
        own: [Self; N],
    ) -> Self {
        Self::chain::<R, N>(inputs, output, own)
    }
}

impl<const L: usize> Carry for Lanes<L> {
    const NOTHING: Self = Self([0.0; L]);
    #[inline(always)]
    fn through<R: Slopes<N>, const N: usize>(
        inputs: [f64; N],
        output: f64,
        own: [Self; N],
    ) -> Self {
        Self::combined::<R, N>(inputs, output, own)
    }
}

/// A bit for each operand that a number is computed from.
#[derive(Clone, Copy)]
pub(super) struct Sources(pub(super) u8);

impl Carry for Sources {
    const NOTHING: Self = Self(0);
    #[inline(always)]
    fn through<R: Slopes<N>, const N: usize>(_: [f64; N], _: f64, own: [Self; N]) -> Self {
        Self(own.into_iter().fold(0, |all, own| all | own.0))
    }
}

/// The number.
#[derive(Debug, Clone, Copy)]
pub struct Smooth<C> {
    /// Its value.
    pub value: f64,
    pub(crate) carried: C,
}

impl<C: Carry> Smooth<C> {
    /// The result `value` of the function whose rule is `R`.
    #[inline(always)]
    pub fn result<R: Slopes<N>, const N: usize>(value: f64, operands: [Self; N]) -> Self {
        let (inputs, own) = (operands.map(|x| x.value), operands.map(|x| x.carried));
        Self { value, carried: C::through::<R, N>(inputs, value, own) }
    }
}

impl<C: Carry> From<f64> for Smooth<C> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self { value, carried: C::NOTHING }
    }
}

impl<C> PartialEq for Smooth<C> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<C> PartialOrd for Smooth<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.value.partial_cmp(&other.value)
    }
}

impl<C: Carry> ops::Neg for Smooth<C> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::result::<Negation, 2>(-self.value, [self, 0.0.into()])
    }
}

macro_rules! operators {
    ($($Op:ident $op:ident $Slopes:ty;)*) => {$(
        impl<C: Carry, B: Into<Self>> ops::$Op<B> for Smooth<C> {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: B) -> Self {
                let other = other.into();
                Self::result::<$Slopes, 2>(self.value.$op(other.value), [self, other])
            }
        }

        impl<C: Carry> ops::$Op<Smooth<C>> for f64 {
            type Output = Smooth<C>;
            #[inline(always)]
            fn $op(self, other: Smooth<C>) -> Smooth<C> {
                Smooth::from(self).$op(other)
            }
        }
    )*};
}
operators! {
    Add add Sum;
    Sub sub Difference;
    Mul mul Product;
    Div div Quotient;
}
