//! Vectors whose types are settled by later statements.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = Vec::new();
    let mut rows = Vec::with_capacity(3);
    for i in 0..3 {
        v.push(x[i] * x[i + 1]);
        rows.push(v.clone());
    }
    rows[2][1] * rows[1][0] + v[2]
}
