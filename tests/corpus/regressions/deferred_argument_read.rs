//! An argument is read before a closure call changes it.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn f(a: f64, b: f64) -> f64 {
    a * b
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut i = 0;
    let a = f(v[i], {
        i += 1;
        v[0] = 3.0;
        v[i]
    });
    let t = (v[1], {
        v[1] *= a;
        1.0
    });
    a + t.0 * v[1]
}
