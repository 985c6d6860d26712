//! An entry and then its `&mut` slice are passed together.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn scale(k: f64, v: &mut [f64]) {
    for i in 0..v.len() {
        v[i] *= k;
    }
}
#[differentiable]
fn outer(v: &mut [f64]) {
    scale(v[0], v);
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    outer(&mut v);
    v[0] + v[1] * v[2]
}
