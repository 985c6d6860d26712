//! A loop runs over a copy of an array, which is written meanwhile.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut a = [x[0], x[1], x[2]];
    let r = &a;
    let mut s = 0.0;
    for v in *r {
        a[2] = s;
        s += v * v;
    }
    s + a[2]
}
