//! Destructuring assignments that read what they write.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let (mut a, mut b) = (x[0], x[1]);
    let mut t = (a, b);
    for i in 0..4 {
        (a, b) = (b, a * b + v[i]);
        (v[i], v[i + 1]) = (v[i + 1] * a, v[i]);
        t = (t.1, t.0 * b);
    }
    a + b * v[2] + t.0 * t.1
}
