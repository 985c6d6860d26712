//! Forward mode.

use super::dynamic::listed_as;
use super::{Float, Mode, product_or_zero};
use crate::function::program::WIDTH;
use crate::rules::Slopes;

/// A float's derivative along each of `N` directions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lanes<const N: usize>(pub(crate) [f64; N]);

impl<const L: usize> Lanes<L> {
    // Std's helpers for arrays are not always inlined into a large function, so these are loops.

    #[inline(always)]
    fn updated(mut self, change: impl Fn(usize, f64) -> f64) -> Self {
        for i in 0..L {
            self.0[i] = change(i, self.0[i]);
        }
        self
    }

    /// The chain rule. A product in which zero should have won leaves a NaN, so only that needs a
    /// test.
    #[inline(always)]
    pub(crate) fn combined<R: Slopes<N>, const N: usize>(
        inputs: [f64; N],
        output: f64,
        shadows: [Self; N],
    ) -> Self {
        // An addition to -0.0 costs nothing.
        let (mut sum, mut slopes, mut has_nan) = (Self([-0.0; L]), [0.0; N], false);
        for i in 0..N {
            if R::CHEAP || shadows[i].0 != [0.0; L] {
                slopes[i] = R::slope(i, inputs, output);
                sum = sum.updated(|lane, own| own + shadows[i].0[lane] * slopes[i]);
            }
        }
        for lane in sum.0 {
            has_nan |= lane.is_nan();
        }
        if has_nan && !R::UNIT {
            std::hint::cold_path();
            sum = Self([0.0; L]);
            for i in 0..N {
                sum = sum.updated(|lane, own| own + product_or_zero(shadows[i].0[lane], slopes[i]));
            }
        }
        sum
    }
}

macro_rules! lanes {
    ($($variant:ident = $count:expr),*) => {$(
        impl Mode for Lanes<$count> {
            const ZERO: Self = Self([0.0; $count]);
            const ZERO_REF: &'static Float<Self> = &Float(Self::ZERO);

            #[inline(always)]
            fn is_zero(self) -> bool {
                self.0 == Self::ZERO.0
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.updated(|i, own| own + other.0[i])
            }
            #[inline(always)]
            fn times(self, slope: f64) -> Self {
                self.updated(|_, own| product_or_zero(own, slope))
            }
            #[inline(always)]
            fn chain<R: Slopes<N>, const N: usize>(
                inputs: [f64; N],
                output: f64,
                shadows: [Self; N],
            ) -> Self {
                Self::combined::<R, N>(inputs, output, shadows)
            }
            listed_as!($variant);
        }
    )*};
}
lanes!(Narrow = 1, Wide = WIDTH);
