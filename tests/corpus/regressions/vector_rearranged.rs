//! Entries change places between the writes and the reads.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v.insert(1, x[0] * x[1]);
    v.rotate_left(2);
    let removed = v.remove(3);
    v.reverse();
    let swapped = v.swap_remove(0);
    v.resize(7, x[2].sin());
    v.rotate_right(3);
    let last = v.pop().unwrap_or(x[3]);
    v.resize(5, 0.0);
    let weighted: f64 = v.iter().enumerate().map(|(i, a)| (i + 1) as f64 * a * a).sum();
    weighted * removed + swapped * last
}
