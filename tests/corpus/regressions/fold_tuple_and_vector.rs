//! Folds whose accumulators are a tuple and a vector.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let (p, q) = x.iter().fold((1.0, 0.0), |(p, q), &v| (p * v + q, p));
    let v = x.iter().fold(vec![1.0], |mut acc, &a| {
        acc.push(a * acc[acc.len() - 1]);
        acc
    });
    p * q + v[3] * v[6]
}
