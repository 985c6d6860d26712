//! A function with no rule is given an iterator, or a named closure, over active values.

use ad::prelude::*;

fn total(terms: impl Iterator<Item = f64>) -> f64 {
    terms.sum()
}

fn apply(f: impl Fn(f64) -> f64) -> f64 {
    f(1.0)
}

#[differentiable]
fn iterator(x: &[f64]) -> f64 {
    total(x.iter().map(|y| y * y))
}

#[differentiable]
fn closure(x: f64) -> f64 {
    let scale = |y: f64| x * y;
    apply(scale)
}

fn main() {
    let _ = (iterator(&[1.0]), closure(1.0));
}
