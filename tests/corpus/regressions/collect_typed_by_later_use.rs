//! A `collect` gets its type from a later use.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn make(x: &[f64]) -> Vec<f64> {
    let v = x.iter().map(|a| a * a).collect();
    v
}
#[derive(Clone, Differentiable)]
struct W {
    w: Vec<f64>,
}
#[differentiable]
fn first(v: Vec<f64>) -> f64 {
    v[0] * v[1]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let w = W { w: x.iter().map(|a| a.sin()).collect() };
    make(x)[1] * w.w[2] + first(x.iter().copied().collect())
}
