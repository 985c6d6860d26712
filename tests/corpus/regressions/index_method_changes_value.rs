//! The index of an assignment changes the place that is assigned from.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct Cursor {
    at: usize,
    value: f64,
}
#[differentiable]
impl Cursor {
    fn advance(&mut self) -> usize {
        self.value *= 2.0;
        self.at += 1;
        self.at
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut c = Cursor { at: 0, value: x[0] };
    let mut out = [0.0; 3];
    out[c.advance()] = c.value;
    out[1] * x[1]
}
