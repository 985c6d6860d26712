//! A float with its shadow, as a number.

use std::iter::Sum;
use std::ops;

use crate::general::{Float, Mode};
use crate::rules::{self, Slopes};

/// A number whose arithmetic uses the scalar rules, and so has every order.
#[derive(Clone, Copy)]
pub struct Dual<M> {
    /// The float.
    pub value: f64,
    /// Its derivative.
    pub carried: M,
}

impl<M: Mode> Dual<M> {
    /// A number with no derivative.
    #[inline(always)]
    pub fn constant(value: f64) -> Self {
        Self { value, carried: M::ZERO }
    }

    /// The result `value` of the function whose rule is `R`.
    #[inline(always)]
    pub fn of<R: Slopes<N>, const N: usize>(operands: [Self; N], value: f64) -> Self {
        let (inputs, shadows) = (operands.map(|x| x.value), operands.map(|x| x.carried));
        Self { value, carried: M::chain::<R, N>(inputs, value, shadows) }
    }
}

impl<M: Mode, T: super::Floating> From<(T, Float<M>)> for Dual<M> {
    #[inline(always)]
    fn from((value, shadow): (T, Float<M>)) -> Self {
        Self { value: value.widen(), carried: shadow.0 }
    }
}

macro_rules! operators {
    ($($Op:ident $op:ident $Slopes:ident;)*) => {$(
        impl<M: Mode> ops::$Op for Dual<M> {
            type Output = Self;
            #[inline]
            fn $op(self, other: Self) -> Self {
                Self::of::<rules::$Slopes, 2>([self, other], self.value.$op(other.value))
            }
        }

        impl<M: Mode> ops::$Op<f64> for Dual<M> {
            type Output = Self;
            #[inline]
            fn $op(self, other: f64) -> Self {
                self.$op(Self::constant(other))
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

impl<M: Mode> ops::Neg for Dual<M> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { value: -self.value, carried: self.carried.times(-1.0) }
    }
}

impl<M: Mode> Sum for Dual<M> {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::constant(0.0), ops::Add::add)
    }
}
