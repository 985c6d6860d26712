//! An item is used after its vector is written, just before a `return`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn take_first_positive(v: &mut [f64]) -> f64 {
    for (i, &a) in v.iter().enumerate() {
        if a > 0.0 {
            v[i] = 0.0;
            return a;
        }
    }
    0.0
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    take_first_positive(&mut v) * x[1]
}
