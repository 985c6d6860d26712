//! A closure iterates over a copy of a `mut` array that is borrowed outside it.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut a = [x[0], x[1], x[2]];
    a[0] *= x[1];
    let row = |p: f64| a.into_iter().map(|q| (p * q).sin()).sum::<f64>();
    let both = |p: f64| row(p) * a.iter().map(|q| q * a.into_iter().sum::<f64>()).sum::<f64>();
    both(x[2]) * a[1]
}
