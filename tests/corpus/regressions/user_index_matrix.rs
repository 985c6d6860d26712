//! A matrix with `Index` and `IndexMut` on pairs.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6, -0.9]
}

use std::ops::*;
#[derive(Clone, Differentiable)]
struct M {
    d: Vec<f64>,
    n: usize,
}
#[differentiable]
impl Index<(usize, usize)> for M {
    type Output = f64;
    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.d[i * self.n + j]
    }
}
#[differentiable]
impl IndexMut<(usize, usize)> for M {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        &mut self.d[i * self.n + j]
    }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut m = M { d: x.to_vec(), n: 3 };
    m[(0, 1)] *= m[(1, 1)];
    m[(0, 1)] * m[(0, 0)]
}
