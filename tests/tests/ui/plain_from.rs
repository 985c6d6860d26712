//! An `impl From` without the attribute.

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Number(f64);

impl From<f64> for Number {
    fn from(x: f64) -> Self {
        Self(x)
    }
}

#[differentiable]
fn f(x: f64) -> Number {
    x.into()
}

fn main() {
    let _ = f;
}
