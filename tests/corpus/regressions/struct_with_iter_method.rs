//! A struct has its own `iter`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Differentiable)]
struct V {
    d: Vec<f64>,
}
#[differentiable]
impl V {
    fn iter(&self) -> impl Iterator<Item = &f64> {
        self.d.iter().rev()
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let v = V { d: x.to_vec() };
    let mut s = 0.0;
    for a in v.iter() {
        s = s * 0.5 + a;
    }
    s
}
