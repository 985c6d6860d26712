//! Rows held as `&mut` slices in a vector are passed to a callee.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[differentiable]
fn put(t: &mut [f64], v: f64) {
    t[0] += v * v;
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut grid = vec![0.0; 4];
    let mut rows: Vec<&mut [f64]> = grid.chunks_mut(2).collect();
    for i in 0..2 {
        put(rows[i], x[i]);
    }
    grid[0] + grid[2] + x[3]
}
