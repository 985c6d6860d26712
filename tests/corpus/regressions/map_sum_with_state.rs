//! Closures of chains branch, nest and write to captured variables.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut c = 1.0;
    let s: f64 = (0..3)
        .map(|i| {
            c *= x[i];
            if c > 0.0 { c } else { x[i..].iter().map(|a| a * c).sum::<f64>() }
        })
        .sum();
    s * c
}
