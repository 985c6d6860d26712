//! A Runge-Kutta step with overloaded operators.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

use std::ops::*;
#[derive(Clone, Copy, Differentiable)]
struct V {
    a: f64,
    b: f64,
}
#[differentiable]
impl Add for V {
    type Output = V;
    fn add(self, o: V) -> V {
        V { a: self.a + o.a, b: self.b + o.b }
    }
}
#[differentiable]
impl Mul<f64> for V {
    type Output = V;
    fn mul(self, k: f64) -> V {
        V { a: self.a * k, b: self.b * k }
    }
}
#[differentiable]
impl Mul<V> for f64 {
    type Output = V;
    fn mul(self, v: V) -> V {
        v * self
    }
}
#[differentiable]
impl AddAssign for V {
    fn add_assign(&mut self, o: V) {
        self.a += o.a;
        self.b += o.b;
    }
}
#[differentiable]
fn rate(v: V, k: f64) -> V {
    V { a: v.b, b: -k * v.a.sin() }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = V { a: x[0], b: x[1] };
    let h = 0.1;
    for _ in 0..4 {
        let k1 = rate(v, x[2]);
        let k2 = rate(v + 0.5 * h * k1, x[2]);
        v += (k1 + k2 * 2.0) * (h / 3.0);
        v += v;
    }
    v.a * v.b
}
