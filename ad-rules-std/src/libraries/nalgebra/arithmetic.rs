//! Reductions, products, and functions of the entries.

use ad_core::__private::libraries::nalgebra::Nalgebra;
use ad_core::__private::*;
use nalgebra::allocator::{Allocator, SameShapeAllocator};
use nalgebra::constraint::{DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use nalgebra::{
    DefaultAllocator, Dim, DimMul, DimProd, Matrix, Matrix3, MatrixCross, MatrixSum, OMatrix,
    SVector, Storage, StorageMut, U1, U3, U4,
};

use super::Real;
use crate::dense::*;
use crate::float;

formulas! {
    Cross: |&[a, b, c], &[x, y, z]| cross([a, b, c], [x, y, z]);
    CrossMatrix: |&[x, y, z], _| {
        let zero = Dual::constant(0.0);
        [zero, z, -y, -z, zero, x, y, -x, zero]
    };
}

/// Adds the entries of each column, or else of each row, and may take their mean.
fn sums((rows, columns): (usize, usize), of_columns: bool, is_mean: bool) -> Transfer<2> {
    let (strides, len) = if of_columns { ([0, 1], rows) } else { ([1, 0], columns) };
    let walk = Strides::block(0, strides, (rows, columns)).exchanged();
    Transfer(walk, if is_mean { 1.0 / len as f64 } else { 1.0 })
}

pub(super) fn transposed((rows, columns): (usize, usize)) -> Transfer<2> {
    Transfer(Strides::block(0, [rows, 1], (columns, rows)), 1.0)
}

/// Takes the diagonal, whose entries go this far apart in the result.
fn diagonal(n: usize, stride: isize) -> Transfer<1> {
    Transfer(Strides::new([0, 0], [(n, [n as isize + 1, stride])]), 1.0)
}

macro_rules! reductions {
    ($($name:ident $O:ident)*) => {
        operations!([T: Real, R: Dim, C: Dim, S: Storage<T, R, C>] Matrix<T, R, C, S> where [] {$(
            fn $name(a: &Matrix<T, R, C, S>) -> T = a.$name(), (a, ()) as $O;
        )*});
    };
}
reductions! {
    sum Total mean Mean product Multiplied variance Deviation max Extreme min Extreme
    amax Magnitude
    norm Norm magnitude Norm norm_squared SquaredNorm magnitude_squared SquaredNorm
}

macro_rules! summed_sides {
    ($($name:ident -> $R:ty, $C:ty = $of_columns:literal $is_mean:literal;)*) => {
        operations!([T: Real, R: Dim, C: Dim, S: Storage<T, R, C>] Matrix<T, R, C, S> where [] {$(
            fn $name(a: &Matrix<T, R, C, S>) -> OMatrix<T, $R, $C>
                where [DefaultAllocator: Allocator<$R, $C>] =
                a.$name(), (a, ()) as Transfer<2> = sums(a.shape(), $of_columns, $is_mean);
        )*});
    };
}
summed_sides! {
    row_sum -> U1, C = true false;
    row_sum_tr -> C, U1 = true false;
    row_mean -> U1, C = true true;
    row_mean_tr -> C, U1 = true true;
    column_sum -> R, U1 = false false;
    column_mean -> R, U1 = false true;
}

operations!([T: Real, R: Dim, C: Dim, S: Storage<T, R, C>] Matrix<T, R, C, S>
    where [DefaultAllocator: Allocator<R, C>] {
    fn clone_owned(a: &Matrix<T, R, C, S>) -> OMatrix<T, R, C> =
        a.clone_owned(), (a, ()) as Relisted<false>;
    fn into_owned(a: Matrix<T, R, C, S>) -> OMatrix<T, R, C> =
        a.into_owned(), (a, ()) as Relisted<false>;
    fn normalize(a: &Matrix<T, R, C, S>) -> OMatrix<T, R, C> = a.normalize(), (a, ()) as Normalised;
    fn abs(a: &Matrix<T, R, C, S>) -> OMatrix<T, R, C> = a.abs(), (a, ()) as Unary<float::abs>;
    fn add_scalar(a: &Matrix<T, R, C, S>, b: T) -> OMatrix<T, R, C> =
        a.add_scalar(b), (a, b) as Binary<Sum>;
    fn scale(a: &Matrix<T, R, C, S>, b: T) -> OMatrix<T, R, C> =
        a.scale(b), (a, b) as Binary<Product>;
    fn unscale(a: &Matrix<T, R, C, S>, b: T) -> OMatrix<T, R, C> =
        a.unscale(b), (a, b) as Binary<Quotient>;
    fn lower_triangle(a: &Matrix<T, R, C, S>) -> OMatrix<T, R, C> =
        a.lower_triangle(), (a, ()) as Triangle = Triangle((a.nrows(), Half::Lower));
    fn upper_triangle(a: &Matrix<T, R, C, S>) -> OMatrix<T, R, C> =
        a.upper_triangle(), (a, ()) as Triangle = Triangle((a.nrows(), Half::Upper));
    fn transpose(a: &Matrix<T, R, C, S>) -> OMatrix<T, C, R>
        where [DefaultAllocator: Allocator<C, R>] =
        a.transpose(), (a, ()) as Transfer<2> = transposed(a.shape());
});

operations!([T: Real, D: Dim, S: Storage<T, D, D>] Matrix<T, D, D, S> where [] {
    fn trace(a: &Matrix<T, D, D, S>) -> T = a.trace(), (a, ()) as Transfer<1> =
        diagonal(a.nrows(), 0);
    fn diagonal(a: &Matrix<T, D, D, S>) -> OMatrix<T, D, U1>
        where [DefaultAllocator: Allocator<D>] =
        a.diagonal(), (a, ()) as Transfer<1> = diagonal(a.nrows(), 1);
});

operations!([T: Real, S: Storage<T, U3>] Matrix<T, U3, U1, S> where [] {
    fn cross_matrix(a: &Matrix<T, U3, U1, S>) -> Matrix3<T> =
        a.cross_matrix(), (a, ()) as Stated<CrossMatrix>;
});

/// Each line has a method that picks entries of a vector: the first, and the step to the next.
macro_rules! swizzles {
    ($($N:ident $name:ident -> $K:literal = $first:literal $step:literal;)*) => {$(
        operations!([T: Real, S: Storage<T, $N>] Matrix<T, $N, U1, S> where [] {
            fn $name(a: &Matrix<T, $N, U1, S>) -> SVector<T, $K> =
                a.$name(), (a, ()) as Transfer<1> =
                Transfer(Strides::new([$first, 0], [($K, [$step, 1])]), 1.0);
        });
    )*};
}
swizzles! {
    U3 xy -> 2 = 0 1;
    U3 xz -> 2 = 0 2;
    U3 yz -> 2 = 1 1;
    U4 xyz -> 3 = 0 1;
}

/// Each line is a method whose second operand has `P` rows and `Q` columns.
macro_rules! binary {
    ($($name:ident -> $Y:ty where [$($bounds:tt)*]
        as $O:ty $(= |$a:ident, $b:ident| $make:expr)?;)*) => {
        operations!([T: Real, R: Dim, C: Dim, S: Storage<T, R, C>] Matrix<T, R, C, S> where [] {$(
            fn $name[P: Dim, Q: Dim, Z: Storage<T, P, Q>](a: &Matrix<T, R, C, S>,
                b: &Matrix<T, P, Q, Z>)
                -> $Y where [Matrix<T, P, Q, Z>: Differentiable, $($bounds)*] =
                a.$name(b), (a, b) as $O $(= { let ($a, $b) = (a.shape(), b.shape()); $make })?;
        )*});
    };
}
binary! {
    dot -> T where [ShapeConstraint: DimEq<R, P> + DimEq<C, Q>] as Inner;
    cross -> MatrixCross<T, R, C, P, Q> where [
        DefaultAllocator: SameShapeAllocator<R, C, P, Q>,
        ShapeConstraint: SameNumberOfRows<R, P> + SameNumberOfColumns<C, Q>,
    ] as Crossed;
    component_mul -> MatrixSum<T, R, C, P, Q> where [
        DefaultAllocator: SameShapeAllocator<R, C, P, Q>,
        ShapeConstraint: SameNumberOfRows<R, P> + SameNumberOfColumns<C, Q>,
    ] as Binary<Product>;
    component_div -> MatrixSum<T, R, C, P, Q> where [
        DefaultAllocator: SameShapeAllocator<R, C, P, Q>,
        ShapeConstraint: SameNumberOfRows<R, P> + SameNumberOfColumns<C, Q>,
    ] as Binary<Quotient>;
    tr_mul -> OMatrix<T, C, Q> where [
        DefaultAllocator: Allocator<C, Q>,
        ShapeConstraint: SameNumberOfRows<R, P>,
    ] as MatrixProduct<Nalgebra> =
        |a, b| MatrixProduct { by_rows: [true, false, false], ..MatrixProduct::new((a.1, a.0), b) };
    kronecker -> OMatrix<T, DimProd<R, P>, DimProd<C, Q>> where [
        R: DimMul<P>,
        C: DimMul<Q>,
        DefaultAllocator: Allocator<DimProd<R, P>, DimProd<C, Q>>,
    ] as Kronecker = |a, b| Kronecker(a, b);
}

stated! {
    /// The cross product, whose pullback is two more.
    Crossed reads |[a, b]| [b, a, false];
    pull |_, at, seed, da, db| {
        let cross = |a: &[f64], b: &[f64], k: usize| {
            at.times(a[(k + 1) % 3], b[(k + 2) % 3]) - at.times(a[(k + 2) % 3], b[(k + 1) % 3])
        };
        add_each(da, |k| cross(at.b, seed, k));
        add_each(db, |k| cross(seed, at.a, k));
    };
    trace |a, b, _| Cross.evaluate(a, b);
}

operations!([T: Real, R: Dim, C: Dim, S: StorageMut<T, R, C>] Matrix<T, R, C, S>
    where [Matrix<T, R, C, S>: Refill<M, Own>]
{
    fn fill(a: &mut Matrix<T, R, C, S>, entry: T) => changes a: 0 =
        a.fill(entry), [After<First>] (entry, ()) as Repeated;
    fn copy_from[P: Dim, Q: Dim, Z: Storage<T, P, Q>](a: &mut Matrix<T, R, C, S>,
        b: &Matrix<T, P, Q, Z>)
        => changes a: 0 where [
            Matrix<T, P, Q, Z>: Differentiable,
            ShapeConstraint: SameNumberOfRows<R, P> + SameNumberOfColumns<C, Q>,
        ] = a.copy_from(b), [After<First>] (b, ()) as Relisted<false>;
});
