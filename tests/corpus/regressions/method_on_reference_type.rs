//! A `&self` method of a reference type reads through its receiver.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct P {
    a: f64,
    b: f64,
}
#[differentiable]
trait Energy {
    fn energy(&self) -> f64;
}
#[differentiable]
impl Energy for &P {
    fn energy(&self) -> f64 {
        self.a * self.b
    }
}
#[differentiable]
fn of(p: &[P]) -> f64 {
    let mut s = 0.0;
    for q in p {
        s += q.energy();
    }
    s
}
static PS: [P; 2] = [P { a: 1.0, b: 2.0 }, P { a: 3.0, b: 4.0 }];

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    of(&[P { a: x[0], b: x[1] }]) + of(&PS)
}
