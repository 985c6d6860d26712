//! Halves of a vector are written through `split_at_mut`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = vec![1.0; 4];
    let (a, b) = v.split_at_mut(2);
    a[0] = x[0];
    b[1] = a[0] * x[1];
    v[3] * v[0]
}
