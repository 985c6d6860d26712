//! A closure may come from plain code, where it has no derivative.

use ad::prelude::*;

#[differentiable]
fn slope(f: impl Fn(f64) -> f64, x: f64) -> f64 {
    diff!(|y: f64| f(y)).value_and_gradient(x).unwrap().1
}

fn main() {}
