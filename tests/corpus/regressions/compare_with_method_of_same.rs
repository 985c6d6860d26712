//! A place is compared with a method call on the same variable.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct B {
    p: f64,
    v: f64,
}
#[differentiable]
impl B {
    fn speed(&self) -> f64 {
        self.v.abs()
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut b = B { p: x[0], v: x[1] };
    if b.p < b.speed() {
        b.p = b.p.max(b.speed());
    }
    b.p * b.v
}
