//! A range's start is moved before a loop runs over it.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut r = 0..4;
    r.start += 1;
    let mut s = 0.0;
    for i in r {
        s += x[i] * x[i];
    }
    s
}
