//! A `return` leaves a `match` inside loops.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn f(x: &[f64], out: &mut [f64]) -> f64 {
    let mut s = 1.0;
    for i in 0..6 {
        for a in &x[i..] {
            match i {
                0 | 1 => s += a * s * 0.1,
                2 if *a < 0.0 => {
                    out[0] = s * a;
                    return s.sin();
                }
                _ => {
                    out[1] += s;
                    continue;
                }
            }
            s *= 0.9;
        }
    }
    s
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut o = [0.0, x[0]];
    let s = f(x, &mut o);
    s * o[0] + o[1]
}
