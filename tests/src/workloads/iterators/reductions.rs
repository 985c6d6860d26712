//! Single chains that end in a sum.

use ad::prelude::*;

/// Σ xᵢ.
#[differentiable]
pub fn sum(x: &[f64]) -> f64 {
    x.iter().sum()
}

/// Σ sin xᵢ.
#[differentiable]
pub fn sum_sin(x: &[f64]) -> f64 {
    x.iter().map(|v| v.sin()).sum()
}

/// Σ sin(cos(exp xᵢ)).
#[differentiable]
pub fn sin_cos_exp(x: &[f64]) -> f64 {
    x.iter().map(|v| v.exp().cos().sin()).sum()
}

/// Σ xᵢ·yᵢ.
#[differentiable]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(a, b)| a * b).sum()
}

/// Σ xᵢ².
#[differentiable]
pub fn squared_norm(x: &[f64]) -> f64 {
    x.iter().map(|v| v.powi(2)).sum()
}

/// Rosenbrock's valley, chained over neighbouring entries.
#[differentiable]
pub fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2).map(|w| 100.0 * (w[1] - w[0].powi(2)).powi(2) + (1.0 - w[0]).powi(2)).sum()
}
