//! faer's matrices, columns and rows as locals.

use ad::prelude::*;
use faer::linalg::solvers::Solve;
use faer::{Col, ColRef, Mat, MatRef, Scale, Side, mat};

use crate::weight;

check! {
    compiled: arithmetic, likelihood;
    general: views_and_iterators;
}

#[differentiable]
fn weigh(a: MatRef<f64>) -> f64 {
    let mut total = 0.0;
    for j in 0..a.ncols() {
        for i in 0..a.nrows() {
            total += weight(a[(i, j)], i, j);
        }
    }
    total
}

#[differentiable]
fn arithmetic(x: &[f64]) -> f64 {
    let (a, v) = (MatRef::from_row_major_slice(x, 2, 3), Col::from_fn(3, |i| x[i] * x[5 - i]));
    let mut b = Mat::<f64>::zeros(a.nrows(), 3);
    b[(1, 2)] = x[0];
    b += a * Scale(x[1]) - 2.0 * a;
    b /= (mat![[x[0], 1.0], [x[2], x[3]]] * &b).norm_max();
    let mut product = &b * &v;
    product.iter_mut().zip(v.iter()).for_each(|(own, other)| *own *= other);
    weigh((-&b).transpose())
        + product[1] * (v.transpose() * &v)
        + b.row(1).norm_l2()
        + b.col(2).sum() * b.diagonal().column_vector().squared_norm_l2()
        + weigh((&product * v.transpose()).as_ref())
}

#[differentiable]
fn likelihood(x: &[f64]) -> f64 {
    let covariance = Mat::from_fn(6, 6, |i, j| (-(x[i] - x[j]).powi(2)).exp() + f64::from(i == j));
    let (factor, y) = (covariance.llt(Side::Lower).unwrap(), ColRef::from_slice(x));
    let mut total = y.transpose() * factor.solve(y);
    for i in 0..x.len() {
        total += factor.L()[(i, i)].ln();
    }
    total
}

#[differentiable]
fn views_and_iterators(x: &[f64]) -> f64 {
    let mut a = MatRef::from_column_major_slice(x, 3, 2).to_owned();
    let first: Col<f64> = a.col(0).iter().map(|v| v * x[4]).collect();
    a.col_mut(1).copy_from(&first);
    for mut row in a.row_iter_mut() {
        row[0] *= row[1];
    }
    a.submatrix_mut(2, 1, 1, 1).fill(x[5]);
    weigh(a.map(|v| v.sin()).reverse_rows())
        * a.col_iter().map(|column| column.sum()).product::<f64>()
}
