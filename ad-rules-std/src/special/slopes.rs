//! The slopes of the special functions of `libm`.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::digamma;

pub(super) fn erf(x: f64) -> f64 {
    let square = x * x;
    let decay = libm::exp(-square);
    // The exponential multiplies the rounding error of the square by the square.
    if decay == 0.0 { 0.0 } else { FRAC_2_SQRT_PI * decay * (1.0 - libm::fma(x, x, -square)) }
}

/// `y` is the value, which may have left the range of `f32` before the slope does.
pub(super) fn tgamma(x: f64, y: f64) -> f64 {
    digamma(x) * if (y as f32).is_normal() { y } else { libm::tgamma(x) }
}

pub(super) fn j1(x: f64) -> f64 {
    // The next term of the series is `-3x² / 16`.
    if x.abs() < 1e-9 { 0.5 } else { libm::j0(x) - libm::j1(x) / x }
}

pub(super) fn jn(n: i32, x: f64) -> f64 {
    match (n.checked_sub(1), n.checked_add(1)) {
        // Unlike the formula with a quotient, this one holds at 0 and where the value underflows.
        (Some(below), Some(above)) => 0.5 * (libm::jn(below, x) - libm::jn(above, x)),
        _ if x == 0.0 => 0.0,
        _ => from_lower_order(libm::jn, n, x),
    }
}

pub(super) fn yn(n: i32, x: f64) -> f64 {
    if n == 0 { -libm::y1(x) } else { from_lower_order(libm::yn, n, x) }
}

/// The slope of a Bessel function of either kind, from the order that is one nearer to 0.
fn from_lower_order(bessel: fn(i32, f64) -> f64, n: i32, x: f64) -> f64 {
    let (value, sign) = (bessel(n, x), n.signum());
    if value.is_infinite() {
        return -value;
    }
    f64::from(sign) * bessel(n - sign, x) - f64::from(n).abs() * (value / x)
}
