//! A plain trait with an operator's method is not taken for that operator.
use ad::prelude::*;

#[derive(Differentiable)]
struct Number(f64);

trait Flip {
    type Output;
    fn neg(self) -> Self::Output;
}

#[differentiable]
impl Flip for Number {
    type Output = f64;
    fn neg(self) -> f64 {
        self.0
    }
}

fn main() {}
