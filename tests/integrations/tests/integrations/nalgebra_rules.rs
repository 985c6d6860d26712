//! nalgebra's linear algebra, on matrices and on strided views of them.

use ad::prelude::*;
use nalgebra::{DMatrix, DMatrixView, DVector, Matrix2, Matrix3, Vector3, dmatrix};

use crate::{PRODUCTS, SYSTEMS, assert_gradient, dominant, entry, regular};

type Matrix = DMatrix<f64>;

/// A matrix with a row to spare, so that a view of the rest has gaps.
fn padded(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    DMatrix::from_fn(rows + 1, columns, entry)
}

#[differentiable]
fn inner(a: &Matrix) -> DMatrixView<'_, f64> {
    a.rows(0, a.nrows() - 1)
}

#[test]
fn the_products_pass_test_rule() {
    for (rows, depth, columns) in PRODUCTS {
        let (a, b) =
            (Matrix::from_fn(depth, rows, entry), Matrix::from_fn(depth, columns, dominant));
        assert_rule!(a.tr_mul(&b));
        assert_rule!(a.kronecker(&b));
    }
}

#[test]
fn the_solves_and_factorisations_pass_test_rule() {
    for (n, count) in SYSTEMS {
        let (a, b) = (Matrix::from_fn(n, n, dominant), Matrix::from_fn(n, count, entry));
        assert_rule!(a.solve_lower_triangular(&b));
        assert_rule!(a.tr_solve_upper_triangular(&b));
        assert_rule!(a.cholesky());
        let factor = a.cholesky().unwrap();
        assert_rule!(factor.solve(&b));
        assert_rule!(factor.inverse());
        assert_rule!(factor.ln_determinant());

        let a = Matrix::from_fn(n, n, regular(n));
        assert_rule!(a.try_inverse());
        assert_rule!(a.determinant());
        assert_rule!(a.lu());
        // nalgebra's own solve has no empty case.
        if n > 0 {
            let factors = a.lu();
            assert_rule!(factors.solve(&b));
        }
    }
}

#[differentiable]
fn weigh(a: Matrix) -> f64 {
    let (rows, columns) = a.shape();
    a.dot(&Matrix::from_fn(rows, columns, |i, j| ((i + rows * j) as f64).cos()))
}

#[differentiable]
fn on_views(matrices: &[Matrix; 3]) -> f64 {
    let (a, pivoted, b) = (inner(&matrices[0]), inner(&matrices[1]), inner(&matrices[2]));
    let (factor, factors) = (a.cholesky().unwrap(), pivoted.lu());
    weigh(a * b)
        + weigh(b.tr_mul(&a))
        + weigh(b.kronecker(&b))
        + weigh(a.solve_upper_triangular(&b).unwrap())
        + weigh(a.tr_solve_lower_triangular(&b).unwrap())
        + weigh(factor.l())
        + weigh(factor.solve(&b))
        + factor.determinant().ln()
        + weigh(factors.solve(&b).unwrap())
        + weigh(factors.try_inverse().unwrap())
        + weigh(factors.l()) * weigh(factors.u())
        + (factors.determinant() * pivoted.determinant()).ln()
        + weigh(pivoted.try_inverse().unwrap())
}

#[test]
fn they_are_right_on_views_with_gaps() {
    let f = diff!(on_views).boxed();
    for &(n, count) in &SYSTEMS[1..] {
        assert_gradient(
            &f,
            &[padded(n, n, dominant), padded(n, n, regular(n)), padded(n, count, entry)],
        );
    }
}

#[test]
fn a_singular_matrix_gives_the_failure_of_nalgebra() {
    let f = diff!(|a: &Matrix| [
        a.clone().try_inverse().is_none(),
        a.clone().cholesky().is_none(),
        a.clone().lu().solve(a).is_none(),
    ]
    .map(|failed| if failed { 2.0 } else { f64::NAN })
    .iter()
    .sum::<f64>()
        * a[(0, 1)]);
    let (value, gradient) = f.value_and_gradient(dmatrix![1.0, 2.0; 2.0, 4.0]).unwrap();
    assert_eq!((value, gradient), (12.0, dmatrix![0.0, 6.0; 0.0, 0.0]));
}

#[test]
fn the_determinant_of_a_singular_matrix_has_its_cofactors() {
    let f = diff!(|a: &Matrix| a.determinant());
    let mut a = Matrix::identity(6, 6) * 2.0;
    a[(4, 4)] = 0.0;
    let mut cofactors = Matrix::zeros(6, 6);
    cofactors[(4, 4)] = 32.0;
    for gradient in [f.value_and_gradient(&a), f.value_and_gradient_taped(&a)] {
        assert!((gradient.unwrap().1 - &cofactors).amax() < 1e-10);
    }
    let small = diff!(|a: Matrix2<f64>| a.determinant());
    let gradient = small.value_and_gradient(Matrix2::new(1.0, 2.0, 3.0, 6.0)).unwrap().1;
    assert!((gradient - Matrix2::new(6.0, -3.0, -2.0, 1.0)).amax() < 1e-12);
}

#[derive(Differentiable)]
struct Body {
    inertia: Matrix3<f64>,
    spin: Vector3<f64>,
    loads: DVector<f64>,
}

#[test]
fn matrices_are_fields_and_views_are_inputs() {
    let energy =
        diff!(|body: &Body| 0.5 * body.spin.dot(&(body.inertia * body.spin)) + body.loads[1]);
    let spin = Vector3::new(1.0, 2.0, 3.0);
    let body = Body { inertia: Matrix3::identity() * 2.0, spin, loads: DVector::zeros(3) };
    let gradient = energy.value_and_gradient(&body).unwrap().1;
    assert_eq!((gradient.inertia, gradient.spin), (spin * spin.transpose() / 2.0, spin * 2.0));
    assert_eq!(gradient.loads.as_slice(), [0.0, 1.0, 0.0]);

    let (a, f) = (padded(2, 3, entry), diff!(|a: DMatrixView<f64>| a.norm_squared()));
    assert_eq!(f.value_and_gradient(inner(&a)).unwrap().1, inner(&a) * 2.0);
    assert_eq!(f.value_and_gradient_taped(inner(&a)).unwrap().1, inner(&a) * 2.0);
}
