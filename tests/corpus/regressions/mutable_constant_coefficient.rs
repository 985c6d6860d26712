//! A constant coefficient changes between uses.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

fn bump(k: &mut f64) {
    *k += 1.0;
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut k = 2.0;
    let mut c = [1.0, 2.0];
    let mut i = 0;
    let mut s = k * x[i] * c[i];
    bump(&mut k);
    i += 1;
    s += k * x[i] * c[i];
    c.swap(0, 1);
    s += k * x[i] * c[i];
    if s > -100.0 {
        k = 7.0;
    }
    s + k * x[i] * c[i]
}
