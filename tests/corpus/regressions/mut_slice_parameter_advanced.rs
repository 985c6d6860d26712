//! A slice parameter is advanced in a loop.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn f(mut v: &[f64]) -> f64 {
    let mut s = 1.0;
    while v.len() > 1 {
        s += v[0] * v[1] * s;
        v = &v[1..];
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let r = if x[0] > 0.0 { &x[..4] } else { &x[2..] };
    f(r) * r[1]
}
