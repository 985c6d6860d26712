//! A `&mut self` method on one entry reads another.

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
    fn gap(&self) -> f64 {
        self.p * self.v
    }
    fn kick(&mut self, f: f64) {
        self.v += f;
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut b = [Body { p: x[0], v: x[1] }, Body { p: x[2], v: x[3] }];
    b[0].kick(b[1].gap());
    b[1].kick(b[0].p);
    b[0].v * b[1].v
}
