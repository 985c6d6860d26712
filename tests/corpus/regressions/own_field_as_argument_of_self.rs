//! A `&mut` parameter and one of its fields are passed together.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct S {
    p: f64,
    dt: f64,
}
#[differentiable]
fn advance(s: &mut S, dt: f64) {
    s.p += s.p.sin() * dt;
}
#[differentiable]
fn step(s: &mut S) {
    advance(s, s.dt);
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = S { p: x[0], dt: x[1] };
    step(&mut s);
    s.p
}
