//! A bitwise operator of the user's gives a float.

use ad::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Resistor(f64);

impl std::ops::BitOr for Resistor {
    type Output = f64;
    fn bitor(self, other: Self) -> f64 {
        self.0 * other.0 / (self.0 + other.0)
    }
}

#[differentiable]
fn parallel(a: Resistor, b: Resistor) -> f64 {
    a | b
}

fn main() {
    parallel(Resistor(1.0), Resistor(2.0));
}
