//! A loop runs over `&mut` entries, and over a moved vector.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut c = 1.0;
    for a in &mut v {
        c *= *a;
        *a = c.sin();
    }
    for a in &mut v[2..] {
        *a *= c;
    }
    let mut s = 0.0;
    for a in v {
        s = s * 0.5 + a * a;
    }
    s
}
