//! Arithmetic that several evals share.

use std::array;

use ad::prelude::*;

#[differentiable]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[differentiable]
pub fn squared_norm(a: &[f64]) -> f64 {
    a.iter().map(|a| a * a).sum()
}

#[differentiable]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// The unit vector along each axis.
pub fn units<const N: usize>() -> [[f64; N]; N] {
    array::from_fn(|axis| array::from_fn(|i| if i == axis { 1.0 } else { 0.0 }))
}
