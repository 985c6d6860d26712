//! A `loop` yields its value by `break`, from late-initialised variables.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut y = 1.0;
    let mut n = 0;
    let sign;
    if x[1] < 0.0 {
        sign = -x[1];
    } else {
        sign = x[0];
    }
    let r = loop {
        let next = 0.5 * (y + x[2] / y);
        n += 1;
        if (next - y).abs() < 1e-14 || n > 50 {
            break next;
        }
        y = next;
    };
    r * sign
}
