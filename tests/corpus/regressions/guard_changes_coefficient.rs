//! A match guard changes a constant coefficient.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

fn bump(k: &mut f64) -> bool {
    *k += 1.0;
    true
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut k = 2.0;
    let a = k * x[0];
    let n = 1;
    let b = match n {
        1 if bump(&mut k) => k * x[1],
        _ => 0.0,
    };
    a + b
}
