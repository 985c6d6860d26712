//! A count given to `skip` and `chunks` changes in the loop.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut k = 1;
    let mut s = 0.0;
    for a in x.iter().skip(k) {
        k += 1;
        s += a * a * k as f64;
    }
    let mut n = 2;
    for c in x.chunks_exact(n) {
        n += 1;
        s += c[0] * c[1] * n as f64;
    }
    s
}
