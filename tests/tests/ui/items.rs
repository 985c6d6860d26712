//! Items that cannot take the attribute or the derive.

use ad::prelude::*;

#[differentiable]
struct NotAFunction(f64);

#[derive(Differentiable)]
union Bits {
    float: f64,
    integer: u64,
}

#[differentiable]
async fn later(x: f64) -> f64 {
    x
}

#[differentiable]
unsafe fn unchecked(x: f64) -> f64 {
    x
}

#[derive(Differentiable)]
struct Number(f64);

#[differentiable]
impl Drop for Number {
    fn drop(&mut self) {}
}

impl AsRef<f64> for Number {
    #[differentiable]
    fn as_ref(&self) -> &f64 {
        &self.0
    }
}

#[differentiable]
impl std::ops::Neg for Number {
    type Output = f64;
    #[inactive]
    fn neg(self) -> f64 {
        -self.0
    }
}

#[differentiable]
impl std::ops::Index<usize> for Number {
    type Output = f64;
    fn index(&self, _: usize) -> &f64 {
        std::convert::identity(&self.0)
    }
}

fn main() {
    let _ = (NotAFunction(1.0), Bits { float: 1.0 }, later(1.0), unsafe { unchecked(1.0) });
    let _ = (Number(1.0).as_ref(), -Number(1.0), Number(1.0)[0]);
}
