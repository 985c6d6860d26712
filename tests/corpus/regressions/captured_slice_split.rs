//! A closure splits a captured `&mut` slice.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn fold_in(out: &mut [f64], t: f64) -> [f64; 2] {
    [t, out[0]].map(|p| {
        let (last, rest) = out.split_last_mut().unwrap();
        rest[0] += (p * *last).sin();
        rest[0] * *last
    })
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let [a, b] = fold_in(&mut v, x[1]);
    a * b + v[0]
}
