//! A callee reads a buffer that is overwritten between calls.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn inner(a: &[f64]) -> f64 {
    a[0] * a[1]
}
#[differentiable]
fn outer(a: &[f64]) -> f64 {
    let t = &a[1..];
    inner(t) * inner(a)
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut s = 0.0;
    for i in 0..3 {
        let r = &v;
        s += outer(r) + outer(&x[i..]);
        v[i] = s.sin();
    }
    s
}
