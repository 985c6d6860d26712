//! Struct update syntax and patterns on parameters.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct P {
    a: f64,
    b: f64,
    n: usize,
}
#[differentiable]
fn f(P { a, b, n }: P, (c, d): (f64, f64), &[e, g]: &[f64; 2]) -> (f64, usize) {
    (a * b * c + d * e * g, n + 1)
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut p = P { a: x[0], b: x[1], n: 0 };
    for i in 0..2 {
        let (s, n) = f(p, (x[2], p.a), &[x[i], p.b]);
        p = P { a: s, n, ..p };
    }
    p.a * x[p.n]
}
