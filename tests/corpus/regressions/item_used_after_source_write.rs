//! A copied item is used after its vector is written, just before a `break`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut s = 0.0;
    for &a in v.iter() {
        if a > 0.5 {
            v[0] = 0.0;
            s = a * a;
            break;
        }
    }
    s + v[0] + v[1]
}
