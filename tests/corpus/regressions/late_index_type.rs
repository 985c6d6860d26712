//! Index variables whose type is inferred from a later use.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut idx = Vec::new();
    for i in 0..3 {
        idx.push(2 * i);
    }
    let pairs = [(0, 1), (2, 3)];
    let mut s = 0.0;
    for (a, b) in pairs {
        s += x[a] * x[b];
    }
    for &i in &idx {
        s += x[i] * x[idx[1]];
    }
    for k in [1, 2] {
        s *= x[k];
    }
    s
}
