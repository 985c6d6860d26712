//! A struct field of a by-reference parameter is copied and changed.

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
    fn prod(&self) -> f64 {
        self.a * self.b
    }
    fn turn(mut self) -> V {
        self.a *= self.b;
        self
    }
}
#[differentiable]
fn f(p: &[V]) -> f64 {
    let mut s = 0.0;
    for &q in p {
        let mut r = q.turn();
        s += r.prod() * q.prod();
        r.b = s;
        s += r.prod();
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    f(&[V { a: x[0], b: x[1] }, V { a: x[2], b: x[3] }])
}
