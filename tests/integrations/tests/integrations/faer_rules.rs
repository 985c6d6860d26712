//! faer's linear algebra, on views that have gaps and may be transposed.

use std::ops::Mul;

use ad::prelude::*;
use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Col, Mat, MatRef, Side, mat};

use crate::{PRODUCTS, SYSTEMS, assert_gradient, dominant, entry, regular};

/// A matrix with a row and a column to spare, or its transpose.
fn padded(
    (rows, columns): (usize, usize),
    turn: bool,
    entry: impl Fn(usize, usize) -> f64,
) -> Mat<f64> {
    let whole = Mat::from_fn(rows + 1, columns + 1, entry);
    if turn { whole.transpose().to_owned() } else { whole }
}

#[differentiable]
fn inner(a: &Mat<f64>, turn: bool) -> MatRef<'_, f64> {
    let part = a.submatrix(0, 0, a.nrows() - 1, a.ncols() - 1);
    if turn { part.transpose() } else { part }
}

#[test]
fn the_products_pass_test_rule() {
    for (rows, depth, columns) in PRODUCTS {
        let (a, b) = (Mat::from_fn(rows, depth, entry), Mat::from_fn(depth, columns, dominant));
        assert_rule!(a.mul(&b));
        assert_rule!(a.kron(&b));
    }
}

#[test]
fn the_solves_and_factorisations_pass_test_rule() {
    for ((n, count), side) in SYSTEMS.into_iter().zip([Side::Lower, Side::Upper].repeat(3)) {
        let (a, mut b) = (Mat::from_fn(n, n, dominant), Mat::from_fn(n, count, entry));
        assert_rule!(a.solve_lower_triangular_in_place(&mut b));
        assert_rule!(a.llt(side));
        let factor = a.llt(side).unwrap();
        assert_rule!(factor.solve(&b));

        let a = Mat::from_fn(n, n, regular(n));
        assert_rule!(a.determinant());
        assert_rule!(a.partial_piv_lu());
        let factors = a.partial_piv_lu();
        assert_rule!(factors.solve(&b));
    }
}

#[differentiable]
fn weigh(a: MatRef<f64>) -> f64 {
    let weights = |len: usize| Col::from_fn(len, |i| ((i * i + len) as f64).cos());
    weights(a.nrows()).transpose() * (a * weights(a.ncols()))
}

#[differentiable]
fn on_views(matrices: &[Mat<f64>; 3], turn: bool) -> f64 {
    let (a, pivoted, b) =
        (inner(&matrices[0], turn), inner(&matrices[1], turn), inner(&matrices[2], !turn));
    let (factor, factors) = (a.llt(Side::Upper).unwrap(), pivoted.partial_piv_lu());
    let mut solved = a * b;
    a.solve_upper_triangular_in_place(&mut solved);
    factor.solve_in_place(&mut solved);
    weigh(solved.as_ref())
        + weigh(b.kron(b).as_ref())
        + weigh(factor.L())
        + weigh(factor.inverse().as_ref())
        + weigh(factors.solve(b).as_ref())
        + weigh(factors.inverse().as_ref())
        + weigh(factors.L()) * weigh(factors.U())
        + pivoted.determinant().abs().ln()
}

#[test]
fn they_are_right_on_views_with_gaps() {
    for ((n, count), turn) in SYSTEMS.into_iter().zip([false, true].repeat(3)) {
        let f = diff!(move |matrices: &[Mat<f64>; 3]| on_views(matrices, turn)).boxed();
        let (a, pivoted) =
            (padded((n, n), turn, dominant), padded((n, n), turn, regular(n.max(1))));
        assert_gradient(&f, &[a, pivoted, padded((n, count), !turn, entry)]);
    }
}

#[test]
fn a_singular_matrix_gives_the_failure_of_faer() {
    let f = diff!(|a: MatRef<f64>| match a.llt(Side::Lower) {
        Ok(factor) => factor.L()[(0, 0)],
        Err(_) => -a[(0, 1)],
    });
    let (regular, singular) = (mat![[4.0, 0.0], [0.0, 1.0]], mat![[1.0, 2.0], [2.0, 4.0]]);
    let expected = (2.0, mat![[0.25, 0.0], [0.0, 0.0]]);
    assert_eq!(f.value_and_gradient(regular.as_ref()).unwrap(), expected);
    let expected = (-2.0, mat![[0.0, -1.0], [0.0, 0.0]]);
    assert_eq!(f.value_and_gradient(singular.transpose()).unwrap(), expected);
}
