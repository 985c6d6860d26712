//! The logarithm of a sum of exponentials, whose slopes are the softmax.

use ad_macros::{differentiable, inactive};

use super::{Float, add, product};

/// `ln(exp(x[0]) + exp(x[1]) + ..)`, with no overflow or underflow on the way.
///
/// With no entries it is -∞. If the largest entry is infinite, so is the result, and the entries
/// that equal it share a slope of 1. One NaN makes the result and every slope NaN.
#[differentiable(frule = forward, rrule = reverse, higher_order = smooth, crate = ::ad_core)]
pub fn log_sum_exp<F: Float>(x: &[F]) -> F {
    evaluate(x, |_| ()).0
}

/// The position of the first of the largest entries, or of the last NaN.
#[inactive(crate = ::ad_core)]
fn peak<F: Float>(x: &[F]) -> usize {
    let (mut peak, mut largest) = (0, f64::NEG_INFINITY);
    for (i, entry) in x.iter().map(|entry| entry.widen()).enumerate() {
        if entry > largest || entry.is_nan() {
            (peak, largest) = (i, entry);
        }
    }
    peak
}

/// The same value, by code that can be differentiated.
#[differentiable(general, crate = ::ad_core)]
fn smooth<F: Float>(x: &[F]) -> F {
    if x.is_empty() {
        return F::narrow(f64::NEG_INFINITY);
    }
    let peak = peak(x);
    let (largest, mut rest) = (x[peak].widen(), 0.0_f64);
    for i in (0..x.len()).filter(|&i| i != peak && largest.is_finite()) {
        rest += (x[i].widen() - largest).exp();
    }
    F::narrow(largest + rest.ln_1p())
}

/// The value and the sum of the terms. Each is divided by the largest, and shown to `visit`.
fn evaluate<F: Float>(x: &[F], mut visit: impl FnMut(f64)) -> (F, f64) {
    let peak = peak(x);
    let largest = x.get(peak).map_or(f64::NEG_INFINITY, |entry| entry.widen());
    // Without the largest term, which is 1, the sum keeps terms that are far smaller.
    let mut rest = 0.0;
    for (i, entry) in x.iter().map(|entry| entry.widen()).enumerate() {
        let term = if entry == largest { 1.0 } else { (entry - largest).exp() };
        rest += if i == peak { 0.0 } else { term };
        visit(term);
    }
    (F::narrow(largest + rest.ln_1p()), 1.0 + rest)
}

fn value_and_slopes<F: Float>(x: &[F]) -> (F, Vec<f64>) {
    let mut slopes = Vec::with_capacity(x.len());
    let (value, total) = evaluate(x, |term| slopes.push(term));
    slopes.iter_mut().for_each(|slope| *slope /= total);
    (value, slopes)
}

fn forward<F: Float>(x: &[F]) -> (F, impl Fn(&[F]) -> F) {
    let (value, slopes) = value_and_slopes(x);
    (value, move |dx: &[F]| {
        F::narrow(dx.iter().zip(&slopes).map(|(dx, &slope)| product(dx.widen(), slope)).sum())
    })
}

fn reverse<F: Float>(x: &[F]) -> (F, impl Fn(F, Option<&mut [F]>) + 'static) {
    let (value, slopes) = value_and_slopes(x);
    (value, move |dy: F, dx: Option<&mut [F]>| {
        for (dx, &slope) in dx.into_iter().flatten().zip(&slopes) {
            add(Some(dx), product(dy.widen(), slope));
        }
    })
}
