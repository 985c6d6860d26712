//! A value is read through a borrow, and a later argument uses its owner.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn bump(value: &mut f64, by: f64) -> f64 {
    *value = (*value * by).cos();
    *value
}

#[differentiable]
fn mix(a: f64, b: f64) -> f64 {
    a * b.sin()
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let pair = [*v.last().unwrap(), bump(&mut v[5], x[0])];
    let first = &v[0];
    let a = mix(*first, bump(&mut v[0], x[1]));
    let tail = &v[3..];
    let b = mix(tail[0], bump(&mut v[3], x[2]));
    let mut rows = (v, 1);
    let entry = &mut rows.0[2];
    *entry *= a;
    let c = mix(*entry, rows.0[0]);
    pair[0] * pair[1] + a * b + c
}
