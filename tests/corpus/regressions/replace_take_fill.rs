//! `replace`, `take`, `fill` and `copy_from_slice` on parts of a struct.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Differentiable)]
struct S {
    a: Vec<f64>,
    b: Vec<f64>,
    k: f64,
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = S { a: x.to_vec(), b: vec![x[0]; 2], k: x[1] };
    let old = std::mem::take(&mut s.a);
    s.a = std::mem::replace(&mut s.b, old);
    s.b[..2].copy_from_slice(&s.a);
    s.b[3..].fill(s.k * s.a[1]);
    s.k = std::mem::replace(&mut s.b[2], s.k);
    s.b[0] * s.b[2] + s.b[4] * s.k
}
