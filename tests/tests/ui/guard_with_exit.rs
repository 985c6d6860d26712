//! A match guard leaves the loop.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for i in 0..6usize {
        s += x[i].sin();
        match i {
            k if k < 2 || { break } => s *= x[0],
            _ => {}
        }
    }
    s
}

fn main() {}
