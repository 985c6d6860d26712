//! An `impl Neg` without the attribute.

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Number(f64);

impl std::ops::Neg for Number {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[differentiable]
fn f(x: Number) -> Number {
    -x
}

fn main() {
    let _ = f;
}
