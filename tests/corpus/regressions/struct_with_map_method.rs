//! A struct has its own `map`, which takes an `Fn`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Clone, Copy, Differentiable)]
struct V {
    a: f64,
    b: f64,
}
#[differentiable]
impl V {
    fn map(self, f: impl Fn(f64) -> f64) -> V {
        V { a: f(self.a), b: f(self.b) }
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let v = V { a: x[0], b: x[1] };
    let w = v.map(|t| t.tanh());
    w.a * w.b
}
