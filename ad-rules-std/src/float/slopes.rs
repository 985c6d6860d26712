//! Slopes whose textbook formula overflows, underflows or cancels somewhere.
//!
//! `y` is the method's result, which may have been rounded to `f32`. The common case is inline,
//! and the ends of the range are left to cold functions. `#[slope]` also gives kernels a function.

use std::f64::consts::LN_2;

use ad_macros::slope;

/// Below this a square is finite, and above it 1 is negligible beside the square.
const HUGE: f64 = 1e150;
/// The same for `f32` too, in which a kernel computes its slopes.
const LARGE: f64 = 1e18;

/// Whether `y` has full precision, whichever float type it came from.
#[inline]
fn is_ordinary(y: f64) -> bool {
    (f64::from(f32::MIN_POSITIVE)..=f64::from(f32::MAX)).contains(&y.abs())
}

#[slope]
#[inline]
pub(super) fn one_if(condition: bool) -> f64 {
    if condition { 1.0 } else { 0.0 }
}

/// Turns -0 into +0: a domain that starts at zero is only approached from the right.
#[slope]
#[inline]
pub(super) fn unsign_zero(x: f64) -> f64 {
    x + 0.0
}

#[slope]
#[inline]
pub(super) fn abs(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

#[slope]
#[inline]
pub(super) fn sign(x: f64) -> f64 {
    1.0_f64.copysign(x)
}

#[slope]
#[inline]
pub(super) fn max_first(x: f64, other: f64) -> f64 {
    one_if(x >= other || other.is_nan())
}

#[slope]
#[inline]
pub(super) fn min_first(x: f64, other: f64) -> f64 {
    one_if(x <= other || other.is_nan())
}

#[inline]
pub(super) fn hypot_first(x: f64, other: f64, y: f64) -> f64 {
    if is_ordinary(y) { x / y } else { hypot_first_extreme(x, other) }
}

#[cold]
fn hypot_first_extreme(x: f64, other: f64) -> f64 {
    if x == 0.0 {
        return 0.0;
    }
    if x.is_infinite() && other.is_finite() {
        return x.signum();
    }
    let larger = x.abs().max(other.abs());
    if larger.is_infinite() {
        return x / larger;
    }
    let (x, other) = (x / larger, other / larger);
    x / (x * x + other * other).sqrt()
}

/// `n` holds an `i32`. If it is a constant, only one arm is compiled.
#[inline]
pub(super) fn powi(x: f64, n: f64) -> f64 {
    let power = match n as i32 {
        0 => return 0.0,
        1 => return 1.0,
        2 => return 2.0 * x,
        3 => return 3.0 * x * x,
        4 => return 4.0 * x * x * x,
        // The error of repeated multiplication grows with the exponent, that of `powf` does not.
        small @ -6..=8 => x.powi(small - 1),
        _ => x.powf(n - 1.0),
    };
    if power.is_normal() { n * power } else { power_extreme(x, n) }
}

#[inline]
pub(super) fn powf_base(x: f64, n: f64, y: f64) -> f64 {
    if is_ordinary(y) && x != 0.0 { n * y / x } else { power_extreme(x, n) }
}

/// `n * x^(n - 1)`, where the power alone may be out of range.
#[cold]
fn power_extreme(x: f64, n: f64) -> f64 {
    if n == 0.0 {
        return 0.0;
    }
    if x == 0.0 || !x.is_finite() || !n.is_finite() {
        let power = x.powf(n - 1.0);
        return if power == 0.0 { 0.0 } else { n * power };
    }
    // NaN for a negative base and a fractional exponent, as the value is.
    let factor = if x < 0.0 { -n * (-1.0_f64).powf(n) } else { n };
    // Elsewhere `n - 1` may be rounded, and the power would multiply that error by `ln x`.
    if (0.5..=(1_u64 << f64::MANTISSA_DIGITS) as f64).contains(&n) {
        scaled_power(factor, x.abs(), n - 1.0)
    } else {
        scaled_power(factor, x.abs(), n) / x.abs()
    }
}

#[inline]
pub(super) fn powf_exponent(x: f64, n: f64, y: f64) -> f64 {
    if is_ordinary(y) && x != 0.0 { y * x.ln() } else { powf_exponent_extreme(x, n) }
}

#[cold]
fn powf_exponent_extreme(x: f64, n: f64) -> f64 {
    // The power vanishes faster than the logarithm grows.
    if (x == 0.0 && n >= 0.0) || (x == f64::INFINITY && n < 0.0) {
        0.0
    } else {
        scaled_power(x.ln(), x.abs(), n)
    }
}

/// `factor * x^n` for `x >= 0`, in two halves if the power alone is out of range.
fn scaled_power(factor: f64, x: f64, n: f64) -> f64 {
    let power = x.powf(n);
    if power.is_normal() {
        factor * power
    } else {
        let half = x.powf(0.5 * n);
        factor * half * half
    }
}

#[slope]
#[inline]
pub(super) fn exp2(x: f64, y: f64) -> f64 {
    // As ln 2 < 1, the slope overflows later than the value.
    if y.is_finite() { LN_2 * y } else { 2.0 * LN_2 * (x - 1.0).exp2() }
}

#[slope]
#[inline]
pub(super) fn exp_m1(x: f64, y: f64) -> f64 {
    // `y + 1` cancels as `y` nears -1.
    if y > -0.5 { y + 1.0 } else { x.exp() }
}

#[slope]
#[inline]
pub(super) fn atan(x: f64) -> f64 {
    if x.abs() < HUGE { 1.0 / (1.0 + x * x) } else { 1.0 / x / x }
}

#[inline]
pub(super) fn atan2_first(x: f64, other: f64) -> f64 {
    let squares = x * x + other * other;
    if (1.0 / (HUGE * HUGE)..HUGE * HUGE).contains(&squares) {
        other / squares
    } else {
        atan2_first_extreme(x, other, squares)
    }
}

#[cold]
fn atan2_first_extreme(x: f64, other: f64, squares: f64) -> f64 {
    /// 2^600: scaling by it is exact, and brings the squares into range from either end.
    const SCALE: f64 = f64::from_bits((1023 + 600) << 52);

    if other.is_infinite() && !x.is_nan() {
        return 0.0;
    }
    let scale = if squares < 1.0 { SCALE } else { 1.0 / SCALE };
    let (x, other) = (x * scale, other * scale);
    other / (x * x + other * other) * scale
}

#[slope]
#[inline]
pub(super) fn tanh(x: f64, y: f64) -> f64 {
    // Beyond this, `1 - y * y` magnifies the rounding error of `y`.
    if y.abs() < 0.7 {
        1.0 - y * y
    } else {
        let decay = (-2.0 * x.abs()).exp();
        4.0 * decay / (1.0 + decay * (2.0 + decay))
    }
}

#[slope]
#[inline]
pub(super) fn asinh(x: f64) -> f64 {
    if x.abs() < LARGE { 1.0 / (1.0 + x * x).sqrt() } else { 1.0 / x.abs() }
}

#[slope]
#[inline]
pub(super) fn acosh(x: f64) -> f64 {
    if x < LARGE { 1.0 / ((x - 1.0) * (x + 1.0)).sqrt() } else { 1.0 / x }
}
