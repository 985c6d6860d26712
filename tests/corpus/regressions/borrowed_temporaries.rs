//! Calls on borrowed temporaries, and strings in between.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn norm(v: &[f64], name: &str) -> f64 {
    assert!(!v.is_empty(), "{name}");
    v.iter().map(|a| a * a).sum::<f64>().sqrt()
}
#[differentiable]
fn double(v: &[f64]) -> Vec<f64> {
    v.iter().map(|a| 2.0 * a * a).collect()
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let name = format!("n{}", 1);
    norm(&double(&double(x))[1..], &name) * norm(&[x[0], 1.0], "b") + double(x)[2]
}
