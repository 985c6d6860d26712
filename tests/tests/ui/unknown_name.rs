//! A name that does not resolve is reported once, not once for each generated copy.
use ad::prelude::*;

#[differentiable]
fn f(x: f64) -> f64 {
    x * missing
}

fn main() {}
