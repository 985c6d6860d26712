//! A `&mut self` method is named `log`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct Total {
    sum: f64,
}
#[differentiable]
impl Total {
    fn log(&mut self, v: f64) {
        self.sum += v * v;
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut t = Total { sum: 0.0 };
    t.log(x[0]);
    t.log(x[1]);
    t.sum + x[2]
}
