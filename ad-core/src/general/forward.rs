//! Forward mode.

use super::dynamic::listed_as;
use super::{Float, Mode, product_or_zero};
use crate::function::program::WIDTH;
use crate::rules::Slopes;

/// A float's derivative along each of `N` directions.
#[derive(Debug, Clone, Copy)]
pub struct Lanes<const N: usize>(pub(crate) [f64; N]);

impl<const L: usize> Lanes<L> {
    /// The chain rule, in a form that the optimiser can fold for a constant operand, and vectorise.
    #[inline(always)]
    pub(crate) fn combined<R: Slopes<N>, const N: usize>(
        inputs: [f64; N],
        output: f64,
        shadows: [Self; N],
    ) -> Self {
        // An addition to -0.0 costs nothing.
        let mut sum = [-0.0; L];
        for (i, Self(lanes)) in shadows.into_iter().enumerate() {
            if !R::CHEAP && lanes == [0.0; L] {
                continue;
            }
            let slope = R::slope(i, inputs, output);
            for (sum, lane) in sum.iter_mut().zip(lanes) {
                let is_plain = R::UNIT || (lane != 0.0) & (slope != 0.0);
                *sum += if is_plain { lane * slope } else { -0.0 };
            }
        }
        Self(sum)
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
                Self(std::array::from_fn(|i| self.0[i] + other.0[i]))
            }
            #[inline(always)]
            fn times(self, slope: f64) -> Self {
                Self(std::array::from_fn(|i| product_or_zero(self.0[i], slope)))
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
