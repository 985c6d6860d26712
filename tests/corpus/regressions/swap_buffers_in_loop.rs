//! Two buffers of different lengths are swapped each step.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut a = x.to_vec();
    let mut b = vec![0.0; 3];
    for _ in 0..3 {
        for i in 0..3 {
            b[i] = a[i] * a[(i + 1) % a.len()];
        }
        std::mem::swap(&mut a, &mut b);
    }
    a[0] + b[5] * b[1] + a[2]
}
