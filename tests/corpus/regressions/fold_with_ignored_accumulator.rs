//! Folds that ignore or replace their accumulator.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let a = x.iter().fold(x[0], |_, v| v * v);
    let b = x.iter().fold(f64::MIN, |m, &v| m.max(v));
    let c = x[..0].iter().fold(x[1], |m, v| m * v);
    let d = (0..3).fold([x[0], 1.0], |m, i| [m[1] * x[i], m[0]]);
    let e = x.iter().copied().fold(0.0, f64::max);
    a * b * c + d[0] * d[1] + e
}
