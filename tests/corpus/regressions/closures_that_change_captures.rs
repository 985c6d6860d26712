//! A closure is called in place and through a function, while what it captures changes.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6]
}

#[differentiable]
fn integrate(from: f64, to: f64, mut f: impl FnMut(f64) -> f64) -> f64 {
    let step = (to - from) / 4.0;
    let mut sum = 0.0;
    for i in 0..4 {
        sum += step * f(from + step * i as f64);
    }
    sum
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut memory = x[0];
    let bump = |t: f64| (t * x[1]).sin();
    let area = integrate(x[3], x[4], |t| {
        memory = 0.5 * memory + t * x[2];
        memory * bump(t)
    });
    area * memory + bump(memory)
}
