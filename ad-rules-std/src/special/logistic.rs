//! The logistic function and its integral. Both use only `exp(-|x|)`, which cannot overflow.

use ad_macros::differentiable;

use super::{Float, add, product};

/// `1 / (1 + exp(-x))`. Its slope keeps full precision where the value has rounded to 1.
#[differentiable(
    frule = sigmoid_forward,
    rrule = sigmoid_reverse,
    higher_order = smooth_sigmoid,
    crate = ::ad_core
)]
#[inline]
pub fn sigmoid<F: Float>(x: F) -> F {
    F::narrow(sigmoid_and_slope(x.widen()).0)
}

/// `ln(1 + exp(x))`, with no overflow for a large `x` and no loss for a very negative one.
#[differentiable(
    frule = softplus_forward,
    rrule = softplus_reverse,
    higher_order = smooth_softplus,
    crate = ::ad_core
)]
#[inline]
pub fn softplus<F: Float>(x: F) -> F {
    F::narrow(softplus_and_slope(x.widen()).0)
}

// These give the same values with no `abs` or `max`, whose kinks would spoil higher orders at 0.

#[differentiable(general, crate = ::ad_core)]
fn smooth_sigmoid<F: Float>(x: F) -> F {
    let x = x.widen();
    F::narrow(if x < 0.0 { x.exp() / (1.0 + x.exp()) } else { 1.0 / (1.0 + (-x).exp()) })
}

#[differentiable(general, crate = ::ad_core)]
fn smooth_softplus<F: Float>(x: F) -> F {
    let x = x.widen();
    F::narrow(if x < 0.0 { x.exp().ln_1p() } else { x + (-x).exp().ln_1p() })
}

#[inline]
fn logistic(x: f64, decay: f64) -> f64 {
    (if x < 0.0 { decay } else { 1.0 }) / (1.0 + decay)
}

#[inline]
fn sigmoid_and_slope(x: f64) -> (f64, f64) {
    let decay = (-x.abs()).exp();
    (logistic(x, decay), decay / (1.0 + decay * (2.0 + decay)))
}

#[inline]
fn softplus_and_slope(x: f64) -> (f64, f64) {
    let decay = (-x.abs()).exp();
    (x.max(0.0) + decay.ln_1p(), logistic(x, decay))
}

macro_rules! rules {
    ($forward:ident, $reverse:ident, $value_and_slope:ident) => {
        #[inline]
        fn $forward<F: Float>(x: F) -> (F, impl Fn(F) -> F) {
            let (value, slope) = $value_and_slope(x.widen());
            (F::narrow(value), move |dx: F| F::narrow(product(dx.widen(), slope)))
        }

        #[inline]
        fn $reverse<F: Float>(x: F) -> (F, impl Fn(F, Option<&mut F>) + 'static) {
            let (value, slope) = $value_and_slope(x.widen());
            (F::narrow(value), move |dy: F, dx: Option<&mut F>| add(dx, product(dy.widen(), slope)))
        }
    };
}
rules!(sigmoid_forward, sigmoid_reverse, sigmoid_and_slope);
rules!(softplus_forward, softplus_reverse, softplus_and_slope);
