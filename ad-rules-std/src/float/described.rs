//! The namesakes of `slopes`, as data for kernels.
//!
//! A careful form that relies on the range of `f64` gives way to a plainer one.

use ad_core::__private::kernel::Function;

pub(super) use super::slopes::{
    abs, acosh, asinh, atan, exp_m1, exp2, max_first, min_first, one_if, sign, tanh, unsign_zero,
};
pub(super) use super::smooth::described::{
    hypot_first, powf_base, powf_base as power_rule, powf_exponent,
};

/// The sum of squares would leave the range of `f32` long before the slope does.
#[ad_macros::slope(only)]
pub(super) fn atan2_first(x: f64, other: f64) -> f64 {
    let radius = x.hypot(other);
    if other.is_infinite() && !x.is_nan() { 0.0 } else { other / radius / radius }
}

#[ad_macros::slope(only)]
pub(super) fn powi(x: f64, n: f64) -> f64 {
    power_rule(x, n, 0.0)
}

/// The slopes of the method of `f32` that has this name, from the line that gives it its rules.
///
/// The function takes the method's arguments as floats, `self` first, and then its result. It
/// returns an array with a slope for each argument.
pub fn slopes_of(method: &str) -> Option<&'static Function> {
    let mut lines = super::LINES.into_iter().flatten();
    lines.find(|line| line.0 == method).map(|line| line.1)
}
