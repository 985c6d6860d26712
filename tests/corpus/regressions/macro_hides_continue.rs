//! A macro over constants hides a `continue`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

macro_rules! skip_if {
    ($c:expr) => {
        if $c {
            continue;
        }
    };
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = 0.0;
    for i in 0..6usize {
        s += x[i].sin();
        skip_if!(i % 2 == 0);
        s += x[i].exp();
    }
    s
}
