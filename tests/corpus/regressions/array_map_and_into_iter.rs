//! Arrays are mapped, and iterated over by value.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let a = [x[0], x[1], x[2]];
    let b = a.map(|v| v * x[3]);
    let mut s = 0.0;
    for (p, q) in a.into_iter().zip(b) {
        s += p * q;
    }
    for v in [x[4], s] {
        s *= v;
    }
    s
}
