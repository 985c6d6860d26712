//! A recursive function writes to halves of a buffer.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn scan(v: &mut [f64], depth: usize) -> f64 {
    if v.len() == 1 {
        v[0] = v[0].sin();
        return v[0];
    }
    let m = v.len() / 2;
    let a = scan(&mut v[..m], depth + 1);
    let b = scan(&mut v[m..], depth + 1);
    v[0] *= b;
    a * b + depth as f64
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let s = scan(&mut v, 0);
    s + v[0] * v[3]
}
