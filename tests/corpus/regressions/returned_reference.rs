//! A callee returns a shared reference into a buffer that is later changed.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Differentiable)]
struct M {
    d: Vec<f64>,
    n: usize,
}
#[differentiable]
impl M {
    fn row(&self, i: usize) -> &[f64] {
        &self.d[i * self.n..(i + 1) * self.n]
    }
    fn at(&self, i: usize) -> &f64 {
        &self.d[i]
    }
    fn set(&mut self, i: usize, v: f64) {
        self.d[i] = v;
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut m = M { d: x.to_vec(), n: 3 };
    for i in 0..2 {
        let v = m.row(i)[1] * m.at(i) * m.row(1 - i)[2];
        m.set(i + 1, v);
    }
    m.row(0).iter().map(|a| a * a).sum()
}
