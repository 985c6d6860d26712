//! A `&mut self` method's argument calls a `&self` method.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct Body {
    p: f64,
    v: f64,
}
#[differentiable]
impl Body {
    fn force(&self) -> f64 {
        -self.p.sin()
    }
    fn kick(&mut self, f: f64) {
        self.v += f;
    }
    fn step(&mut self) {
        self.kick(self.force());
        self.p += self.v;
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut b = Body { p: x[0], v: x[1] };
    b.step();
    b.kick(b.force());
    b.p * b.v
}
