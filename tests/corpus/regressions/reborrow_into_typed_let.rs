//! A `&mut` is reborrowed from an array into a typed `let`.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let (mut a, mut b) = (0.0, 0.0);
    let both = [&mut a, &mut b];
    let r: &mut f64 = both[0];
    *r = x[0] * x[0];
    a + x[1]
}
