//! Items of a constant iterator are held on the stack.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn product(w: &[f64], k: f64) -> f64 {
    w[0] * w[1] * k
}
#[differentiable]
fn f(x: &[f64], #[ad(skip)] c: &[[f64; 2]]) -> f64 {
    let mut s = 0.0;
    for row in c {
        let mut r = *row;
        r[0] += 1.0;
        s += product(&r, x[0]) + product(row, x[1]);
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    f(x, &[[1.0, 2.0], [3.0, 4.0]])
}
