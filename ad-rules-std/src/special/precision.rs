//! Arithmetic in `f64` for functions of either float type.

use ad_core::{Real, Tangent};
use ad_macros::differentiable;

/// `f32` or `f64`.
#[differentiable(crate = ::ad_core)]
pub trait Float: Real + Tangent + Copy + 'static {
    #[doc(hidden)]
    fn widen(self) -> f64;
    #[doc(hidden)]
    fn narrow(wide: f64) -> Self;
}

#[differentiable(crate = ::ad_core)]
impl Float for f32 {
    #[inline]
    fn widen(self) -> f64 {
        f64::from(self)
    }
    #[inline]
    fn narrow(wide: f64) -> Self {
        wide as f32
    }
}

#[differentiable(crate = ::ad_core)]
impl Float for f64 {
    #[inline]
    fn widen(self) -> f64 {
        self
    }
    #[inline]
    fn narrow(wide: f64) -> Self {
        wide
    }
}

/// A product in which a zero wins over an infinity and a NaN.
#[inline]
pub(crate) fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// Adds to a cotangent, unless its argument is constant.
#[inline]
pub(crate) fn add<F: Float>(place: Option<&mut F>, term: f64) {
    if let Some(place) = place {
        *place = F::narrow(place.widen() + term);
    }
}
