//! A `sum` gets its type from a later use.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn total(x: &[f64]) -> (f64, f64) {
    let s = x.iter().sum();
    (s, x.iter().map(|a| a * a).sum())
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut o = vec![0.0; 2];
    o[0] = x.iter().map(|a| a.sin()).sum();
    o.push(x.iter().sum());
    let (a, b) = total(x);
    a * b + o[0] * o[2]
}
