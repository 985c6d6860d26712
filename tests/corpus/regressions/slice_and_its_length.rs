//! A `&mut` slice and its length are passed together.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn scale(v: &mut [f64], n: usize) {
    for i in 0..n {
        v[i] *= v[0];
    }
}
#[differentiable]
fn outer(v: &mut [f64]) {
    scale(v, v.len() - 1);
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    outer(&mut v);
    v[1] * v[2]
}
