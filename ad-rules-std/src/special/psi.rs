//! The slope of `lgamma`, which `libm` does not have.

use std::f64::consts::PI;

use ad_macros::differentiable;

/// The positive root, as the sum of two floats.
const ROOT: [f64; 2] = [1.461_632_144_968_362_2, 9.549_995_429_965_697e-17];

/// From here on the series below has full precision.
const LARGE: f64 = 10.0;

/// `ψ(x) = ln x - 1 / 2x - u P(u)` with `u = 1 / x²`. These are the `B(2k) / 2k` of `P`, last
/// first.
const SERIES: [f64; 8] = [
    -3617.0 / 8160.0,
    1.0 / 12.0,
    -691.0 / 32760.0,
    1.0 / 132.0,
    -1.0 / 240.0,
    1.0 / 252.0,
    -1.0 / 120.0,
    1.0 / 12.0,
];

/// `ψ(x)`. At ±0 it is ∓∞, and at a negative integer NaN. The error is relative for a positive
/// `x`, beside the root too. Beside a negative root it is a few ulps of `ψ(1 - x)`.
#[differentiable(general, crate = ::ad_core)]
pub(crate) fn digamma(x: f64) -> f64 {
    if x >= LARGE {
        let u = 1.0 / x / x;
        x.ln() - (0.5 / x + u * SERIES.iter().fold(0.0, |sum, next| sum * u + next))
    } else if x < 0.0 {
        digamma(1.0 - x) - pi_cot_pi(x)
    } else {
        from_root(x)
    }
}

/// `π cot(πx)`. The argument is reduced before it is multiplied, which is exact.
#[differentiable(general, crate = ::ad_core)]
fn pi_cot_pi(x: f64) -> f64 {
    let offset = x - x.round();
    match offset.abs() {
        0.0 => f64::NAN,
        ..1e-9 => 1.0 / offset,
        ..0.25 => PI / (PI * offset).tan(),
        _ => PI * (PI * (0.5_f64.copysign(offset) - offset)).tan(),
    }
}

/// `ψ(x) - ψ(root)`, with `x - root` taken out of every term so that nothing cancels.
#[differentiable(general, crate = ::ad_core)]
fn from_root(x: f64) -> f64 {
    let distance = (x - ROOT[0]) - ROOT[1];
    let (a, b) = (x + LARGE, ROOT[0] + LARGE);
    let (u, v) = (1.0 / (a * a), 1.0 / (b * b));
    // Horner's scheme for the divided difference of `u P(u)`.
    let (_, divided) = SERIES.iter().fold((0.0, 0.0), |(at_u, divided), next| {
        let at_u = at_u * u + next;
        (at_u, divided * v + at_u)
    });
    let series = 0.5 / (a * b) + (a + b) * u * v * divided;
    // `ψ(x + 1) = ψ(x) + 1 / x` leads from there back to `x`.
    let steps = (1..LARGE as u8).rev().map(f64::from);
    let sum = steps.fold(series, |sum, k| sum + 1.0 / ((x + k) * (ROOT[0] + k)));
    (distance / b).ln_1p() + distance * sum + distance / ROOT[0] / x
}
