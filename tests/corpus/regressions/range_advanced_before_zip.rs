//! A range is advanced before it is zipped.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut r = 0..4;
    r.next();
    let mut s = 0.0;
    for (a, i) in x.iter().zip(r) {
        s += a * x[i];
    }
    s
}
