//! An `impl AddAssign` without the attribute.

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Number(f64);

impl std::ops::AddAssign for Number {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[differentiable]
fn f(mut x: Number, y: Number) -> Number {
    x += y;
    x
}

fn main() {
    let _ = f;
}
