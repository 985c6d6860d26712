//! A method of a field gets a `&mut` to another field.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Differentiable)]
struct Layer {
    w: Vec<f64>,
}
#[derive(Clone, Differentiable)]
struct Net {
    layer: Layer,
    buffer: Vec<f64>,
}
#[differentiable]
impl Layer {
    fn apply(&self, out: &mut Vec<f64>) {
        out.push(self.w[0] * self.w[1]);
    }
}
#[differentiable]
impl Net {
    fn run(&mut self) {
        self.layer.apply(&mut self.buffer);
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut n = Net { layer: Layer { w: x.to_vec() }, buffer: Vec::new() };
    n.run();
    n.buffer[0]
}
