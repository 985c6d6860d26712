//! A callee shrinks and grows the vector that a loop indexes.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn shift(v: &mut Vec<f64>, n: usize) {
    let k = v[v.len() - 1];
    v.truncate(n);
    v.push(k * v[0]);
}
#[differentiable]
fn sum(v: &[f64]) -> f64 {
    v.iter().map(|a| a * a).sum()
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut s = 0.0;
    for n in [4, 5, 1, 2] {
        s += sum(&v);
        shift(&mut v, n);
        s *= v[1];
    }
    s
}
