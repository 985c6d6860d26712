//! A struct holds a `&mut`, and a method writes through it.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Differentiable)]
struct Out<'a> {
    t: &'a mut f64,
}
#[differentiable]
fn put(o: &mut Out, v: f64) {
    *o.t += v * v;
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut a = 0.0;
    let mut o = Out { t: &mut a };
    put(&mut o, x[0]);
    a + x[1]
}
