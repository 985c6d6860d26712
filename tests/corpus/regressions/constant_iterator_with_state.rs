//! A constant iterator with state is zipped with active entries.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut k = 1.0;
    let mut s = 0.0;
    for (a, c) in x.iter().zip(std::iter::repeat_with(|| {
        k *= 2.0;
        k
    })) {
        s += a * a * c;
    }
    for (c, a) in (0..6).rev().map(|i| i as f64).zip(x) {
        s += c * a * a;
    }
    for ((i, j), a) in (1..).zip(2..).zip(&x[..3]) {
        s += x[i] * x[j] * a;
    }
    s
}
