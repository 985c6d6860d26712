//! An `impl Add` without the attribute.

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Number(f64);

impl std::ops::Add for Number {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

#[differentiable]
fn f(x: Number) -> Number {
    x + x
}

fn main() {
    let _ = f;
}
