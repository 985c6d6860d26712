//! Arithmetic moves between `f32`, `f64` and integers.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0_f64;
    let k: f32 = 0.5;
    let n: u8 = 200;
    for i in 0..3u8 {
        s += x[i as usize] * (k * i as f32) as f64 * (n + i) as f64
            + x[(x[2] as usize) + 1] * f64::from(i);
    }
    s
}
