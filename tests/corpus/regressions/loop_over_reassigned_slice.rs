//! A slice variable is reassigned while a loop runs over its old target.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = &x[..3];
    let mut s = 0.0;
    for a in v.iter() {
        v = &x[3..];
        s += a * a;
    }
    s + v[0]
}
