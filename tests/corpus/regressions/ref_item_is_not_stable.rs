//! A `ref` binding of an item goes to a callee that replays loads.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn product(w: &&[f64]) -> f64 {
    w[0] * w[1]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for ref w in x.windows(2) {
        s += product(w);
    }
    s
}
