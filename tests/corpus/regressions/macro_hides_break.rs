//! A macro over constants hides a `break`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

macro_rules! stop_if {
    ($c:expr) => {
        if $c {
            break;
        }
    };
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for _ in 0..2 {
        for i in 0..6usize {
            s += x[i].sin();
            stop_if!(i == 3);
        }
    }
    s
}
