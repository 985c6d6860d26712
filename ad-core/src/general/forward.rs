//! Forward mode.

use super::dynamic::listed_as;
use super::{Float, Mode, product_or_zero};
use crate::function::program::WIDTH;

/// A float's derivative along each of `N` directions.
#[derive(Debug, Clone, Copy)]
pub struct Lanes<const N: usize>(pub(crate) [f64; N]);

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
            listed_as!($variant);
        }
    )*};
}
lanes!(Narrow = 1, Wide = WIDTH);
