//! References that come back from calls stand for parts of their arguments.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6]
}

#[derive(Differentiable)]
struct Grid {
    width: usize,
    cells: Vec<f64>,
}

#[differentiable]
impl Grid {
    fn at(&self, row: usize, column: usize) -> &f64 {
        &self.cells[row * self.width + column]
    }

    fn at_mut(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.cells[row * self.width + column]
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.width..(row + 1) * self.width]
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut grid = Grid { width: 2, cells: x[..4].to_vec() };
    for step in 0..3 {
        let other = *grid.at(step % 2, 1);
        *grid.at_mut(1 - step % 2, 0) *= other.sin() + x[4];
    }
    grid.row(1).iter().zip(grid.row(0)).map(|(a, b)| a * b).sum()
}
