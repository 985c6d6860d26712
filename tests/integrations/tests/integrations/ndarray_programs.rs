//! ndarray's arrays as locals.

use ad::prelude::*;
use ndarray::{Array, Array1, Array2, ArrayRef2, ArrayView1, Axis, ShapeBuilder, array, s};

use crate::weight;

check! {
    compiled: broadcasting, slices, maps, reductions, entries_in_place;
    general: mutable_views, iterators;
}

#[differentiable]
fn weigh(a: &ArrayRef2<f64>) -> f64 {
    let mut total = 0.0;
    for i in 0..a.nrows() {
        for j in 0..a.ncols() {
            total += weight(a[[i, j]], i, j);
        }
    }
    total
}

#[differentiable]
fn matrix(x: &[f64]) -> Array2<f64> {
    Array2::from_shape_vec((2, 3), x.to_vec()).unwrap()
}

#[differentiable]
fn broadcasting(x: &[f64]) -> f64 {
    let (a, row) = (matrix(x), Array1::from_vec(x[1..4].to_vec()));
    let column = array![[x[0]], [x[5]]];
    let mut b = (&a - &row) * &column / (2.0 + &a * &a) + x[2];
    b -= &(&column * &row);
    b *= x[3];
    weigh(&-b)
}

#[differentiable]
fn slices(x: &[f64]) -> f64 {
    let a = matrix(x);
    let turned = a.t();
    let flat = ArrayView1::from(x);
    let outer = &a.column(2).insert_axis(Axis(1)) * &a.row(0);
    weigh(&turned.slice(s![..;-2, ..])) * weigh(&outer)
        + a.diag().dot(&flat.slice(s![1..;3]))
        + weigh(&a.to_shape((3, 2)).unwrap())
        + weigh(&Array2::from_shape_vec((2, 3).f(), x.to_vec()).unwrap())
}

#[differentiable]
fn maps(x: &[f64]) -> f64 {
    let (a, scale) = (matrix(x), x[4]);
    let made = Array::from_shape_fn((3, 2), |(i, j)| x[i] * x[j + 3]);
    weigh(&a.t().mapv(|v| (scale * v).tanh()))
        + weigh(&a.map(|v| v * v).sqrt().exp().powi(2).ln())
        + weigh(&made.mapv(f64::cos))
}

#[differentiable]
fn reductions(x: &[f64]) -> f64 {
    let mut a = matrix(x);
    a.iter_mut().for_each(|v| *v *= x[0]);
    let squares = a.t().iter().zip(x).map(|(v, w)| v * v * w).sum::<f64>();
    let means = squares * a.mean_axis(Axis(1)).unwrap();
    a.sum() * a.mean().unwrap()
        + a.product()
        + a.var(1.0) * a.std(0.0)
        + a.t().sum_axis(Axis(1))[2] * means[0]
        + means.pow2().sum()
}

#[differentiable]
fn entries_in_place(x: &[f64]) -> f64 {
    let mut a = Array2::<f64>::zeros((x.len() / 2, 2));
    a.fill(x[1]);
    for i in 1..3 {
        a[[i, 0]] = a[[i - 1, 0]] * x[i];
        a[(i, 1)] += x[i + 3];
    }
    let mut b = a.clone();
    a[[0, 1]] = 0.0;
    b += &a;
    let total = weigh(&b);
    b.assign(&Array1::from_elem(2, x[0]));
    total * weigh(&b) * weigh(&a)
}

#[differentiable]
fn mutable_views(x: &[f64]) -> f64 {
    let mut a = matrix(x);
    let first = a.row(0).to_owned();
    a.slice_mut(s![1, ..;-1]).assign(&(&first * x[5]));
    a.column_mut(1).mapv_inplace(|v| v * x[0]);
    for mut row in a.rows_mut() {
        let norm = row.dot(&row).sqrt();
        row /= norm;
    }
    a.scaled_add(x[2], &first);
    a.zip_mut_with(&first, |own, other| *own += other * *own);
    weigh(&a)
}

#[differentiable]
fn iterators(x: &[f64]) -> f64 {
    let a = matrix(x).reversed_axes();
    let squares: Array1<f64> = a.iter().map(|v| v * v).collect();
    let mut total = a.fold(0.0, |sum, v| 0.5 * sum + v) + squares[1];
    for ((i, j), v) in a.indexed_iter() {
        total += weight(*v, i, j);
    }
    total += a.std_axis(Axis(0), 1.0)[1] * a.var_axis(Axis(1), 0.0)[2];
    total += a.windows((2, 2)).into_iter().map(|window| weigh(&window)).product::<f64>();
    for v in &a {
        total = total * 0.9 + v;
    }
    total * a.outer_iter().map(|row| row[0] * row.sum()).sum::<f64>()
        + a.map_axis(Axis(0), |lane| lane.product())[1]
}
