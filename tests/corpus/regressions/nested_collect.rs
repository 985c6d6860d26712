//! Matrices built by nested `collect`s.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let m: Vec<Vec<f64>> = (0..3).map(|i| (0..3).map(|j| x[i] * x[j + 3]).collect()).collect();
    let y: Vec<_> = m.iter().map(|r| r.iter().zip(x).map(|(a, b)| a * b).sum::<f64>()).collect();
    y[0] * y[2]
}
