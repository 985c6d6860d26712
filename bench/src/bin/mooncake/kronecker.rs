//! Sums of Kronecker products, which are built in memory first.

use ad::prelude::*;

/// Stored by column.
#[derive(Differentiable)]
pub struct Matrix {
    pub rows: usize,
    pub entries: Vec<f64>,
}

/// The top-left `order` × `order` block of a matrix.
#[derive(Differentiable)]
struct Corner<'a> {
    matrix: &'a Matrix,
    order: usize,
}

/// A square matrix that reads as 0 below its diagonal.
#[derive(Differentiable)]
struct UpperTriangle<'a> {
    matrix: &'a Matrix,
}

#[differentiable]
trait Square {
    fn order(&self) -> usize;
    fn at(&self, i: usize, j: usize) -> f64;
}

#[differentiable]
impl Square for Matrix {
    fn order(&self) -> usize {
        self.rows
    }

    fn at(&self, i: usize, j: usize) -> f64 {
        self.entries[i + j * self.rows]
    }
}

#[differentiable]
impl Square for Corner<'_> {
    fn order(&self) -> usize {
        self.order
    }

    fn at(&self, i: usize, j: usize) -> f64 {
        self.matrix.at(i, j)
    }
}

#[differentiable]
impl Square for UpperTriangle<'_> {
    fn order(&self) -> usize {
        self.matrix.rows
    }

    fn at(&self, i: usize, j: usize) -> f64 {
        if i <= j { self.matrix.at(i, j) } else { 0.0 }
    }
}

#[differentiable]
fn kronecker(a: &impl Square, b: &impl Square) -> Vec<f64> {
    let (m, n) = (a.order(), b.order());
    let mut product = vec![0.0; m * n * m * n];
    for j in 0..m {
        for l in 0..n {
            for i in 0..m {
                let factor = a.at(i, j);
                let start = (j * n + l) * m * n + i * n;
                for k in 0..n {
                    product[start + k] = factor * b.at(k, l);
                }
            }
        }
    }
    product
}

#[differentiable]
pub fn kron_sum(pair: &(Matrix, Matrix)) -> f64 {
    kronecker(&pair.0, &pair.1).iter().sum()
}

#[differentiable]
pub fn kron_view_sum(pair: &(Matrix, Matrix)) -> f64 {
    let corner = Corner { matrix: &pair.0, order: 20 };
    kronecker(&corner, &UpperTriangle { matrix: &pair.1 }).iter().sum()
}
