//! The index under a field assignment changes the assigned variable.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct P {
    a: f64,
}
#[differentiable]
fn bump(s: &mut f64) -> usize {
    *s *= 2.0;
    0
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut p = [P { a: 0.0 }];
    let mut s = x[0];
    p[bump(&mut s)].a = s;
    p[0].a * x[1]
}
