//! The slopes of the methods of `f32` and `f64`.
//!
//! One line serves both types: the expressions see `f64`, and the slope is rounded at the end.
//! For `f32`, the result `y` has already been rounded, so it may have overflowed or underflowed.
//!
//! Where a method has no derivative:
//!
//! - `abs` and `copysign` at 0, `hypot` at the origin and `abs_sub` at a tie have slope 0.
//! - `max`, `min` and `clamp` follow the operand that is returned. At a tie that is `self`.
//! - A jump is ignored: `floor` has slope 0 everywhere, and `fract` has slope 1.
//! - `powf` has slope 0 in the base if the exponent is 0. In the exponent, its slope is 0 if the
//!   base is 0 and the exponent is not negative, and NaN if the base is negative.
//! - `atan2` at the origin has slope NaN.
//! - Outside a method's domain the value is NaN and the slope is unspecified.

pub(crate) mod described;
#[cfg(feature = "libm")]
mod elementary;
mod line;
mod slopes;
mod smooth;

use std::f64::consts::{LOG2_E, LOG10_E, PI};

use self::line::{Lines, float_methods};

const LINES: [Lines; 5] = [ROUNDING, SIGNS, POWERS, LOGARITHMS, ANGLES];

// Rounding and remainders.
float_methods! {
    ROUNDING:
    floor(x) => 0.0;
    ceil(x) => 0.0;
    round(x) => 0.0;
    round_ties_even(x) => 0.0;
    trunc(x) => 0.0;
    fract(x) => 1.0;
    next_up(x) => 1.0;
    next_down(x) => 1.0;
    div_euclid(x, rhs) => 0.0, 0.0;
    // Dividing first keeps `y - x` from overflowing.
    rem_euclid(x, rhs) -> y => 1.0, (y / rhs - x / rhs).round();
}

// Signs and selection.
float_methods! {
    SIGNS:
    abs(x) => slopes::abs(x);
    signum(x) => 0.0;
    copysign(x, sign) => slopes::abs(x) * slopes::sign(sign), 0.0;
    abs_sub(x, other) => slopes::one_if(x > other), -slopes::one_if(x > other);
    max(x, other) => slopes::max_first(x, other), 1.0 - slopes::max_first(x, other);
    min(x, other) => slopes::min_first(x, other), 1.0 - slopes::min_first(x, other);
    clamp(x, low, high) =>
        1.0 - slopes::one_if(x < low || x > high),
        slopes::one_if(x < low),
        slopes::one_if(x > high);
}

// Arithmetic, powers and roots.
float_methods! {
    POWERS:
    mul_add(x, a, b) => a, x, 1.0;
    midpoint(x, other) => 0.5, 0.5;
    to_degrees(x) => 180.0 / PI;
    to_radians(x) => PI / 180.0;
    recip(x) -> y => -y * y;
    sqrt(x) -> y => 0.5 / slopes::unsign_zero(y);
    cbrt(x) -> y => 1.0 / (3.0 * y * y);
    hypot(x, other) -> y => slopes::hypot_first(x, other, y), slopes::hypot_first(other, x, y);
    powi(x, n: i32) => slopes::powi(x, n), 0.0;
    powf(x, n) -> y => slopes::powf_base(x, n, y), slopes::powf_exponent(x, n, y);
}

// Exponentials and logarithms.
float_methods! {
    LOGARITHMS:
    exp(x) -> y => y;
    exp2(x) -> y => slopes::exp2(x, y);
    exp_m1(x) -> y => slopes::exp_m1(x, y);
    ln(x) => 1.0 / slopes::unsign_zero(x);
    ln_1p(x) => 1.0 / (1.0 + x);
    log2(x) => LOG2_E / slopes::unsign_zero(x);
    log10(x) => LOG10_E / slopes::unsign_zero(x);
    // The factor of unbounded size goes last, so that only the slope itself can leave the range.
    log(x, base) -> y => 1.0 / base.ln() / slopes::unsign_zero(x), -y / base.ln() / base;
}

// Circular and hyperbolic functions. Near 1, `(1 - x) * (1 + x)` keeps what `1 - x * x` cancels.
float_methods! {
    ANGLES:
    sin(x) => x.cos();
    cos(x) => -x.sin();
    tan(x) -> y => 1.0 + y * y;
    asin(x) => 1.0 / ((1.0 - x) * (1.0 + x)).sqrt();
    acos(x) => -1.0 / ((1.0 - x) * (1.0 + x)).sqrt();
    atan(x) => slopes::atan(x);
    atan2(x, other) => slopes::atan2_first(x, other), -slopes::atan2_first(other, x);
    sinh(x) => x.cosh();
    cosh(x) => x.sinh();
    tanh(x) -> y => slopes::tanh(x, y);
    asinh(x) => slopes::asinh(x);
    acosh(x) => slopes::acosh(x);
    atanh(x) => 1.0 / ((1.0 - x) * (1.0 + x));
}
