//! An enum of constants selects the arithmetic.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, PartialEq, Differentiable)]
enum Act {
    Id,
    Tanh,
    Leaky,
}
#[differentiable]
fn act(k: Act, v: f64) -> f64 {
    match k {
        Act::Id => v,
        Act::Tanh => v.tanh(),
        Act::Leaky if v < 0.0 => 0.1 * v,
        Act::Leaky => v,
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for (i, k) in [Act::Id, Act::Leaky, Act::Tanh].into_iter().enumerate() {
        s += act(k, x[i]) * x[i + 1];
    }
    s
}
