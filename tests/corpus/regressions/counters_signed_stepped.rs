//! Signed, reversed, inclusive and stepped counters are replayed.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for k in -2i32..=2 {
        s += x[(k + 2) as usize] * k as f64 * x[0];
    }
    for k in (1..=5).rev().step_by(2) {
        s += x[k] * x[k - 1];
    }
    for k in (0..6).step_by(2).rev() {
        s = s * 0.5 + x[k] * (k as f64 - 1.0);
    }
    for mut k in 0..3 {
        k += 1;
        s += x[k] * x[k + 1];
    }
    s
}
