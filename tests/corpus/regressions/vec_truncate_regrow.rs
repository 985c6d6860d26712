//! A vector shrinks and grows again inside a loop.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut s = 0.0;
    for k in 0..3 {
        v.truncate(2 + k);
        v.push(v[0] * v[1]);
        v.extend_from_slice(&x[k..k + 2]);
        for i in 0..v.len() {
            s += v[i] * v[0];
        }
        v[1] = s.sin();
    }
    v.clear();
    v.push(s);
    v[0] * x[0]
}
