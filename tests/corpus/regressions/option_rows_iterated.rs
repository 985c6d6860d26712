//! An optional entry of a parameter is iterated over.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn f(m: &[Option<f64>], k: f64) -> f64 {
    let mut s = 0.0;
    for v in &m[0] {
        s += v * k;
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    f(&[Some(x[0]), None], x[1])
}
