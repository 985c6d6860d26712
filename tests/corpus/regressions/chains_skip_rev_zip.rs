//! Chains that mix `rev`, `skip`, `take`, `zip` and `enumerate`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let a: f64 = x
        .iter()
        .rev()
        .skip(1)
        .zip(x.iter().skip(2))
        .enumerate()
        .skip(1)
        .map(|(i, (a, b))| a * b * i as f64)
        .sum();
    let b: f64 = x.chunks(4).skip(1).map(|c| c[0] * c[c.len() - 1]).sum();
    let c: f64 = (2..).zip(x[1..].iter().take(3)).map(|(i, v)| v * x[i]).sum();
    let d: f64 = x.windows(3).skip(1).zip(x.chunks_exact(2)).map(|(w, c)| w[2] * c[1]).sum();
    a * b + c * d
}
