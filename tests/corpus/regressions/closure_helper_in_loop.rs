//! A local closure indexes a flat grid.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let n = 3;
    let at = |i: usize, j: usize| i * n + j;
    let mut g = vec![0.0; 6];
    for i in 0..2 {
        for j in 0..n {
            g[at(i, j)] = x[at(i, j)] * x[at(1 - i, j)];
        }
    }
    g[at(1, 1)] * g[0]
}
