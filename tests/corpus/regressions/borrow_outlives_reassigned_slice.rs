//! A part of a slice is used after the slice variable moves on.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut rest = x;
    let mut s = 0.0;
    while rest.len() >= 2 {
        let head = &rest[..2];
        rest = &rest[2..];
        if rest.len() >= 2 {
            s += head[0] * head[1];
        }
    }
    s
}
