//! Copied rows are changed, and the source is not.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let m = [[x[0], x[1]], [x[2], x[3]]];
    let mut s = 0.0;
    for mut r in m.iter().copied() {
        r[0] *= r[1];
        s += r[0] * r[0];
    }
    for [a, b] in &m {
        s += a * b;
    }
    for &[a, _] in m.iter().rev() {
        s *= a;
    }
    s
}
