//! A vector is read in a loop above its first `push`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = Vec::new();
    let mut s = 0.0;
    for i in 0..4 {
        if i > 0 {
            s += v[i - 1] * x[i];
        }
        v.push(x[i] * 2.0);
    }
    s
}
