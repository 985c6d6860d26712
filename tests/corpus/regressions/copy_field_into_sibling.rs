//! A `Vec` field is passed by `&mut` to a method of a sibling entry.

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
    layers: Vec<Layer>,
    h: Vec<f64>,
}
#[differentiable]
impl Layer {
    fn apply(&self, h: &mut [f64]) {
        h[0] *= self.w[0];
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut n = Net { layers: vec![Layer { w: x.to_vec() }], h: vec![x[1]] };
    for i in 0..1 {
        n.layers[i].apply(&mut n.h);
    }
    n.h[0]
}
