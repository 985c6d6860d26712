//! Mistakes that have nothing to do with derivatives, which are each reported once.
use ad::prelude::*;

#[differentiable]
fn bad_mark(#[ad(skp)] x: f64) -> f64 {
    x
}

#[differentiable]
fn caller(x: f64) -> f64 {
    bad_mark(x)
}

#[differentiable]
fn half_typed(x: f64) -> f64 {
    let y = x.;
    y
}

#[differentiable(dyn)]
fn misplaced_option(x: f64) -> f64 {
    x
}

fn main() {
    let _ = caller(1.0) + half_typed(1.0) + misplaced_option(1.0);
}
