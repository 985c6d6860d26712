//! A function that is generic over its scalar.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

use std::ops::*;
#[differentiable]
fn poly<T: Copy + Add<Output = T> + Mul<Output = T>>(c: &[T], t: T) -> T {
    let mut s = c[0];
    for i in 1..c.len() {
        s = s * t + c[i];
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    poly(x, x[0]) + poly(&[1usize, 2], 3) as f64 * x[1]
}
