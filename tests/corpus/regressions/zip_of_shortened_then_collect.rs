//! Shortened chains are collected and summed.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let v: Vec<f64> = x.iter().zip(x.iter().take(2)).map(|(a, b)| a * b).collect();
    let w: Vec<f64> = x[1..4].iter().cloned().collect();
    let t: f64 = x[2..].iter().sum();
    v[1] * w[2] * t
}
