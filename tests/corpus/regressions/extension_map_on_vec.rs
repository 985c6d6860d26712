//! An extension trait gives vectors a `map` that is not std's.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
trait Rev {
    fn map(&self, f: impl FnMut(f64) -> f64) -> Vec<f64>;
}
#[differentiable]
impl Rev for Vec<f64> {
    fn map(&self, mut f: impl FnMut(f64) -> f64) -> Vec<f64> {
        let mut o = Vec::new();
        for i in (0..self.len()).rev() {
            o.push(f(self[i]));
        }
        o
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let v = x.to_vec();
    let w = v.map(|a| a * a);
    w[0]
}
