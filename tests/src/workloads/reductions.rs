//! Single loops that end in a sum. They are so cheap that any overhead of a gradient shows.

use ad::prelude::*;

/// Σ xᵢ.
#[differentiable]
pub fn sum(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i];
    }
    total
}

/// Σ sin xᵢ.
#[differentiable]
pub fn sum_sin(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i].sin();
    }
    total
}

/// Σ sin(cos(exp xᵢ)).
#[differentiable]
pub fn sin_cos_exp(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i].exp().cos().sin();
    }
    total
}

/// Σ xᵢ·yᵢ.
#[differentiable]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i] * y[i];
    }
    total
}

/// Rosenbrock's valley, chained over neighbouring entries.
#[differentiable]
pub fn rosenbrock(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() - 1 {
        let across = x[i + 1] - x[i] * x[i];
        let along = 1.0 - x[i];
        total += 100.0 * across * across + along * along;
    }
    total
}
