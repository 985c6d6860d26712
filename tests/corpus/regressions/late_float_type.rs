//! Floats whose type is inferred late meet `f32`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut acc = 0.0;
    let w = 0.5;
    let mut z = [0.0; 2];
    for i in 0..2 {
        z[i] = w * (i as f32);
        acc += z[i];
    }
    x[0] * acc as f64 * x[1] + (w * 2.0) as f64 * x[2]
}
