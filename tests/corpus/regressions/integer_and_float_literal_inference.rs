//! Literals whose types are settled late.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut n = 0;
    let mut best = f64::NEG_INFINITY;
    let mut at = 0;
    let scale = 2.0;
    let mut t = 0.0;
    for i in 0..x.len() {
        if x[i] > best {
            best = x[i];
            at = i;
        }
        n += 1;
        t += 0.1;
    }
    let half = -0.5 * scale;
    let w = [1.0, 2.0, 3.0];
    best * x[at] / n as f64 + half * x[1].powi(n - 3) * w[at] * t
}
