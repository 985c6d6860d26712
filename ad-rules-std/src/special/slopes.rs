//! The slopes of the special functions of `libm`. They are differentiable, for higher orders.

use std::f64::consts::FRAC_2_SQRT_PI;

use ad_macros::differentiable;

use super::{digamma, wrappers};

#[differentiable(general, crate = ::ad_core)]
pub(super) fn erf(x: f64) -> f64 {
    let square = x * x;
    let decay = (-square).exp();
    // The exponential multiplies the rounding error of the square by the square.
    if decay == 0.0 { 0.0 } else { FRAC_2_SQRT_PI * decay * (1.0 - x.mul_add(x, -square)) }
}

/// `y` is the value, which may have left the range of `f32` before the slope does.
#[differentiable(general, crate = ::ad_core)]
pub(super) fn tgamma(x: f64, y: f64) -> f64 {
    digamma(x) * if (y as f32).is_normal() { y } else { wrappers::tgamma(x) }
}

#[differentiable(general, crate = ::ad_core)]
pub(super) fn jn(n: i32, x: f64) -> f64 {
    match (n.checked_sub(1), n.checked_add(1)) {
        // Unlike the formula with a quotient, this one holds at 0 and where the value underflows.
        (Some(below), Some(above)) => 0.5 * (wrappers::jn(below, x) - wrappers::jn(above, x)),
        _ if x == 0.0 => 0.0,
        _ => from_lower_order(n, x, [wrappers::jn(n, x), wrappers::jn(n - n.signum(), x)]),
    }
}

#[differentiable(general, crate = ::ad_core)]
pub(super) fn yn(n: i32, x: f64) -> f64 {
    match n {
        0 => -wrappers::y1(x),
        _ => from_lower_order(n, x, [wrappers::yn(n, x), wrappers::yn(n - n.signum(), x)]),
    }
}

/// The slope of a Bessel function of either kind, from the order that is one nearer to 0.
#[differentiable(general, crate = ::ad_core)]
fn from_lower_order(n: i32, x: f64, [value, lower]: [f64; 2]) -> f64 {
    if value.is_infinite() {
        return -value;
    }
    f64::from(n.signum()) * lower - f64::from(n).abs() * (value / x)
}
