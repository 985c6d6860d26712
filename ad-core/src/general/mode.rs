//! A mode says what stands in a float's place in a shadow.

use std::fmt::Debug;

use super::Erased;
use crate::Differentiable;
use crate::rules::{Listed, Slopes};

/// The derivative information of one float.
///
/// A mode sees each scalar rule whole, as a type, so that one can take more from a rule than its
/// slopes (a higher order) or less (a sparsity pattern).
pub trait Mode: Copy + Debug + PartialEq + Listed + 'static {
    /// What a constant has.
    const ZERO: Self;
    /// The same, for a constant behind a reference.
    const ZERO_REF: &'static Float<Self>;
    /// Whether this is a slot of the tape.
    const IS_TAPED: bool = false;

    /// Whether this is known to be [`Self::ZERO`].
    fn is_zero(self) -> bool;
    /// The sum of two.
    #[must_use]
    fn plus(self, other: Self) -> Self;
    /// The product with a constant, in which a zero wins over an infinity and a NaN.
    #[must_use]
    fn times(self, slope: f64) -> Self;

    /// Prepares a shadow to cross a vtable.
    fn erase<T: Differentiable>(shadow: T::Shadow<Self>) -> Erased<T>;
    /// Undoes that.
    fn recover<T: Differentiable>(erased: Erased<T>) -> T::Shadow<Self>;

    /// The chain rule, for the function whose rule is `R` and which mapped `inputs` to `output`.
    fn chain<R: Slopes<N>, const N: usize>(
        inputs: [f64; N],
        output: f64,
        shadows: [Self; N],
    ) -> Self;
}

/// The shadow of an `f32` or an `f64`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Float<M>(pub M);

/// A product in which a zero on either side wins over an infinity and a NaN.
#[inline(always)]
pub fn product_or_zero(a: f64, b: f64) -> f64 {
    let product = a * b;
    if product.is_nan() && (a == 0.0 || b == 0.0) { 0.0 } else { product }
}

/// Gives each float of a value its shadow, in order.
pub trait Seeds<M> {
    /// The next float's shadow.
    fn next(&mut self) -> M;
    /// Whether the value is a constant.
    #[inline(always)]
    fn all_zero(&self) -> bool {
        false
    }
}

impl<M, F: FnMut() -> M> Seeds<M> for F {
    #[inline(always)]
    fn next(&mut self) -> M {
        self()
    }
}

/// The seeds of a constant.
pub struct Zeros;

impl<M: Mode> Seeds<M> for Zeros {
    #[inline(always)]
    fn next(&mut self) -> M {
        M::ZERO
    }
    #[inline(always)]
    fn all_zero(&self) -> bool {
        true
    }
}
