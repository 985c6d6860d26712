//! An `impl Sum` without the attribute.

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Number(f64);

impl std::iter::Sum<f64> for Number {
    fn sum<I: Iterator<Item = f64>>(terms: I) -> Self {
        Self(terms.sum())
    }
}

#[differentiable]
fn f(x: &[f64]) -> Number {
    x.iter().map(|y| y * y).sum::<Number>()
}

fn main() {
    let _ = f;
}
