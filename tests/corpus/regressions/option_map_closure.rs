//! An active `Option` is mapped.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn f(o: Option<f64>, k: f64) -> f64 {
    o.map(|v| v * k).unwrap_or(0.0)
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    f(Some(x[0]), x[1]) + x.first().map(|a| a * a).unwrap_or(0.0)
}
