//! Overlapping slices of one vector go to one call.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut s = 0.0;
    for i in 0..a.len().min(b.len()) {
        s += a[i] * b[i];
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let s = dot(&v, &v[1..]);
    v[2] = s;
    dot(&v[2..], &v) + dot(x, x)
}
