//! A callee reads back what it wrote to a buffer that the caller ignores.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn f(x: &[f64], work: &mut Vec<f64>) -> f64 {
    work.clear();
    for &a in x {
        work.push(a * a);
    }
    work[0] * work[1]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut w = Vec::new();
    f(x, &mut w) + f(&x[2..], &mut w) + f(&x[1..], &mut vec![1.0]) + f(&[1.0, 2.0], &mut w)
}
