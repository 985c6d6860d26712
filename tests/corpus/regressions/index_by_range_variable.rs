//! A slice is taken with a range that is held in a variable.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let r = 1..4;
    let w = &x[r];
    w[0] * w[2]
}
