//! A vector is used as a stack.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    while v.len() > 1 {
        let a = v.pop().unwrap();
        let n = v.len();
        v[n - 1] *= a.sin();
    }
    v[0]
}
