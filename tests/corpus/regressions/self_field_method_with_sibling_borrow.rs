//! A `&mut self` method of a `Copy` field gets a `&mut` to another field.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct Body {
    v: f64,
}
#[derive(Clone, Copy, Differentiable)]
struct Sim {
    body: Body,
    work: f64,
}
#[differentiable]
impl Body {
    fn kick(&mut self, work: &mut f64) {
        self.v *= 2.0;
        *work += self.v;
    }
}
#[differentiable]
impl Sim {
    fn step(&mut self) {
        self.body.kick(&mut self.work);
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = Sim { body: Body { v: x[0] }, work: 0.0 };
    s.step();
    s.step();
    s.work
}
