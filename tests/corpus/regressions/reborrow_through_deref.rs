//! A `&mut` is reborrowed through a reference to it.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn put(t: &mut [f64], v: f64) {
    t[0] += v * v;
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut a = [0.0];
    let mut b = [0.0];
    for r in &mut [&mut a, &mut b] {
        put(*r, x[0]);
    }
    a[0] + x[1]
}
