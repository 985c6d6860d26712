//! Forward mode.

use super::{Float, Mode, product_or_zero};

/// A float's derivative along each of `N` directions.
#[derive(Debug, Clone, Copy)]
pub struct Lanes<const N: usize>(pub(crate) [f64; N]);

impl<const N: usize> Mode for Lanes<N> {
    const ZERO: Self = Self([0.0; N]);
    const ZERO_REF: &'static Float<Self> = &Float(Self([0.0; N]));

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == [0.0; N]
    }
    #[inline(always)]
    fn plus(mut self, other: Self) -> Self {
        for i in 0..N {
            self.0[i] += other.0[i];
        }
        self
    }
    #[inline(always)]
    fn times(mut self, slope: f64) -> Self {
        for lane in &mut self.0 {
            *lane = product_or_zero(*lane, slope);
        }
        self
    }
}
