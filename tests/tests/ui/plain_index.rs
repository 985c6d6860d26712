//! An `impl Index` without the attribute.

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Number(f64);

impl std::ops::Index<usize> for Number {
    type Output = f64;
    fn index(&self, _: usize) -> &f64 {
        &self.0
    }
}

#[differentiable]
fn f(x: Number) -> f64 {
    x[0]
}

fn main() {
    let _ = f;
}
