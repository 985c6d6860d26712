//! A `&mut` is reborrowed from an array of them.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn put(t: &mut f64, v: f64) {
    *t += v * v;
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let (mut a, mut b) = (0.0, 0.0);
    let both = [&mut a, &mut b];
    put(both[0], x[0]);
    a + b + x[1]
}
