//! Functions inside a body, which need no attribute.

use ad::prelude::*;

check!(recursive, through_a_sibling, as_a_value, left_plain);

#[differentiable]
fn recursive(x: &[f64]) -> f64 {
    fn power(a: f64, n: u32) -> f64 {
        if n == 0 { 1.0 } else { a * power(a, n - 1) }
    }
    power(x[0], 3) * power(2.0, 2)
}

#[differentiable]
fn through_a_sibling(x: &[f64]) -> f64 {
    let mut total = 0.0;
    add(&mut total, x[1]);
    fn add(total: &mut f64, a: f64) {
        *total += wave(a);
    }
    fn wave(a: f64) -> f64 {
        a.sin() * a
    }
    total
}

#[differentiable]
fn twice(f: impl Fn(f64) -> f64, a: f64) -> f64 {
    f(f(a))
}

#[differentiable]
fn as_a_value(x: &[f64]) -> f64 {
    fn square(a: f64) -> f64 {
        a * a
    }
    fn cube(a: f64) -> f64 {
        a * a * a
    }
    twice(square, x[0]) + x.iter().copied().map(cube).sum::<f64>()
}

fn plain(a: f64) -> f64 {
    a.exp()
}

#[differentiable]
fn left_plain(x: &[f64]) -> f64 {
    fn weight(a: f64) -> f64 {
        plain(a)
    }
    fn is_large(a: f64) -> bool {
        plain(a) > 2.0
    }
    if is_large(x[0]) { x[0] * weight(0.5) } else { x[1] }
}
