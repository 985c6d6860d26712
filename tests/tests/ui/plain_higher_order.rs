//! A function with no rule is given a closure over active values.

use ad::prelude::*;

fn apply(f: impl Fn(f64) -> f64) -> f64 {
    f(1.0)
}

#[differentiable]
fn f(x: f64) -> f64 {
    apply(|y| x * y)
}

fn main() {
    f(1.0);
}
