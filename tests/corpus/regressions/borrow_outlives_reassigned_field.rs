//! A cursor hands out a part of its slice and moves on.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Differentiable)]
struct Cursor<'a> {
    rest: &'a [f64],
}
#[differentiable]
fn next_product(c: &mut Cursor) -> f64 {
    let head = &c.rest[..2];
    c.rest = &c.rest[2..];
    head[0] * head[1]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut c = Cursor { rest: x };
    next_product(&mut c)
}
