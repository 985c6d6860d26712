//! Coefficients come from a constant map.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

use std::collections::HashMap;
#[differentiable]
fn f(x: &[f64], #[ad(skip)] m: &HashMap<&str, f64>, #[ad(skip)] n: &HashMap<usize, f64>) -> f64 {
    let k = 1;
    m["a"] * x[0] * n[&k]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let m = HashMap::from([("a", 2.0)]);
    let n = HashMap::from([(1, 3.0)]);
    f(x, &m, &n)
}
