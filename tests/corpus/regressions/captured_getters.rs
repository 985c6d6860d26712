//! Closures call getters of a `mut` variable that is in use elsewhere.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

#[derive(Differentiable)]
struct Grid {
    cells: Vec<f64>,
}

#[differentiable]
impl Grid {
    fn at(&self, i: usize) -> &f64 {
        &self.cells[i]
    }
    fn row(&self, i: usize) -> &[f64] {
        &self.cells[3 * i..3 * i + 3]
    }
    fn weighted(&self, by: f64) -> f64 {
        self.cells[1] * by.sin()
    }
}

#[differentiable]
fn twice(f: impl Fn(f64) -> f64, start: f64) -> f64 {
    f(f(start).sin())
}

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[differentiable]
#[allow(unused_mut)]
fn needless_mut(x: &[f64]) -> f64 {
    let mut grid = Grid { cells: x.to_vec() };
    twice(|p| p * *grid.at(2), x[0])
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut grid = Grid { cells: x.to_vec() };
    // Two results are alive at once, in a closure that also writes.
    let mut update = |p: f64| grid.cells[0] = p * dot(grid.row(0), grid.row(1));
    update(x[3]);
    // The variable is used while the closure lives.
    let terms = x.iter().map(|p| grid.weighted(*p));
    let corner = grid.cells[0];
    let mut sum = terms.sum::<f64>() * corner;
    // A borrow from before lives on.
    let first = grid.row(0).iter();
    sum += first.map(|p| p * dot(grid.row(1), x)).sum::<f64>();
    sum + needless_mut(x)
}
