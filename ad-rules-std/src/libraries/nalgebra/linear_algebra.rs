//! Solves, inverses, determinants and factorisations.

use ad_core::__private::libraries::nalgebra::{Nalgebra, Side};
use ad_core::__private::*;
use nalgebra::allocator::Allocator;
use nalgebra::constraint::{SameNumberOfRows, ShapeConstraint};
use nalgebra::{Cholesky, DefaultAllocator, Dim, LU, Matrix, OMatrix, Storage};

use super::Real;
use crate::dense::*;

macro_rules! triangular_solves {
    ($($name:ident $is_lower:literal $is_transposed:literal;)*) => {
        operations!([T: Real, D: Dim, S: Storage<T, D, D>] Matrix<T, D, D, S> where [] {$(
            fn $name[R: Dim, C: Dim, Z: Storage<T, R, C>](a: &Matrix<T, D, D, S>,
                b: &Matrix<T, R, C, Z>)
                -> Option<OMatrix<T, R, C>> where [
                    Matrix<T, R, C, Z>: Differentiable,
                    DefaultAllocator: Allocator<R, C>,
                    ShapeConstraint: SameNumberOfRows<R, D>,
                ] = a.$name(b), (a, b) as TriangularSolve<Nalgebra> =
                TriangularSolve::new(fitting(a.shape(), b.nrows()), $is_lower, $is_transposed);
        )*});
    };
}
triangular_solves! {
    solve_lower_triangular true false;
    solve_upper_triangular false false;
    tr_solve_lower_triangular true true;
    tr_solve_upper_triangular false true;
}

/// The shape of a system's matrix. nalgebra does not always check the other side's height.
fn fitting(shape: (usize, usize), height: usize) -> (usize, usize) {
    if shape.0 != height {
        ad_core::refuse(format!("a matrix with {} rows is solved against {height}", shape.0));
    }
    shape
}

operations!([T: Real, D: Side, S: Storage<T, D, D>] Matrix<T, D, D, S>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>]
{
    fn determinant(a: &Matrix<T, D, D, S>) -> T =
        a.determinant(), (a, ()) as Determinant<Nalgebra> = Determinant(a.nrows(), Nalgebra);
    fn try_inverse(a: Matrix<T, D, D, S>) -> Option<OMatrix<T, D, D>> =
        a.try_inverse(), (a, ()) as Inverse<Nalgebra> = Inverse(a.nrows(), Nalgebra);
    fn cholesky(a: Matrix<T, D, D, S>) -> Option<Cholesky<T, D>> =
        a.cholesky(), (a, ()) as CholeskyFactor<Nalgebra> =
            CholeskyFactor(a.nrows(), Half::Lower, Nalgebra);
    fn lu(a: Matrix<T, D, D, S>) -> LU<T, D, D> =
        a.lu(), (a, ()) as LuFactors<Nalgebra> = LuFactors(square_side(a.shape()), Nalgebra);
});

operations!([T: Real, D: Side] Cholesky<T, D>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>] {
    #[associated] fn new(a: OMatrix<T, D, D>) -> Option<Cholesky<T, D>> =
        Cholesky::new(a), (a, ()) as CholeskyFactor<Nalgebra> =
            CholeskyFactor(a.nrows(), Half::Lower, Nalgebra);
    fn l(a: &Cholesky<T, D>) -> OMatrix<T, D, D> =
        a.l(), (a, ()) as Triangle = Triangle((a.l_dirty().nrows(), Half::Lower));
    fn unpack(a: Cholesky<T, D>) -> OMatrix<T, D, D> =
        a.unpack(), (a, ()) as Triangle = Triangle((a.l_dirty().nrows(), Half::Lower));
    fn determinant(a: &Cholesky<T, D>) -> T =
        a.determinant(), (a, ()) as CholeskyDeterminant = CholeskyDeterminant(a.l_dirty().nrows());
    fn ln_determinant(a: &Cholesky<T, D>) -> T =
        a.ln_determinant(), (a, ()) as LogDeterminant = LogDeterminant(a.l_dirty().nrows());
    fn inverse(a: &Cholesky<T, D>) -> OMatrix<T, D, D> =
        a.inverse(), (a, ()) as FactoredSolve<Nalgebra, false> =
            FactoredSolve(a.l_dirty().nrows(), Nalgebra);
    fn solve[R: Dim, C: Dim, Z: Storage<T, R, C>](a: &Cholesky<T, D>, b: &Matrix<T, R, C, Z>)
        -> OMatrix<T, R, C> where [
            Matrix<T, R, C, Z>: Differentiable,
            DefaultAllocator: Allocator<R, C>,
            ShapeConstraint: SameNumberOfRows<R, D>,
        ] = a.solve(b), (a, b) as FactoredSolve<Nalgebra, false> =
        FactoredSolve(fitting(a.l_dirty().shape(), b.nrows()).0, Nalgebra);
});

operations!([T: Real, D: Side] LU<T, D, D>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>] {
    fn l(a: &LU<T, D, D>) -> OMatrix<T, D, D> =
        a.l(), (a, ()) as Triangle = Triangle((square_side(a.lu_internal().shape()), Half::Below));
    fn u(a: &LU<T, D, D>) -> OMatrix<T, D, D> =
        a.u(), (a, ()) as Triangle = Triangle((square_side(a.lu_internal().shape()), Half::Upper));
    fn determinant(a: &LU<T, D, D>) -> T =
        a.determinant(), (a, ()) as LuDeterminant = LuDeterminant(a.lu_internal().nrows());
    fn try_inverse(a: &LU<T, D, D>) -> Option<OMatrix<T, D, D>> =
        a.try_inverse(), (a, ()) as FactoredSolve<Nalgebra, true> =
            FactoredSolve(a.lu_internal().nrows(), Nalgebra);
    fn solve[R: Dim, C: Dim, Z: Storage<T, R, C>](a: &LU<T, D, D>, b: &Matrix<T, R, C, Z>)
        -> Option<OMatrix<T, R, C>> where [
            Matrix<T, R, C, Z>: Differentiable,
            DefaultAllocator: Allocator<R, C>,
            ShapeConstraint: SameNumberOfRows<R, D>,
        ] = a.solve(b), (a, b) as FactoredSolve<Nalgebra, true> =
            FactoredSolve(a.lu_internal().nrows(), Nalgebra);
});
