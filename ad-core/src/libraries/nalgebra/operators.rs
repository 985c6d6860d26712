//! Arithmetic, conversions, and the kernels of products and solves.

use nalgebra::{
    DMatrixView, DMatrixViewMut, DVector, Dim, Dyn, Matrix, Point, Quaternion, RawStorage,
    Rotation, SMatrix, SVector, Unit, UnitQuaternion, Vector4,
};

use super::Turned;
use crate::compiled::{Flags, Stack};
use crate::dense::*;
use crate::general::{Float, Mode};
use crate::rules::{Difference, FoldRule, FromRule, Product, Quotient, Sum};
use crate::types::{Differentiable, Pair, Shadow};

/// The operators of a type that is a matrix, or has one inside. What nalgebra does not have never
/// meets the bounds.
macro_rules! arithmetic {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        arithmetic!(@new [$($generics)*] $type);
        arithmetic!(@new ['a, $($generics)*] &'a $type);
        operator_rules! {
            += [$($generics)*, B] $type, B: Binary<Sum> = |_, _| Binary::default();
            -= [$($generics)*, B] $type, B: Binary<Difference> = |_, _| Binary::default();
            *= [$($generics)*, B: Factor<Nalgebra>] $type, B: B::Product =
                |a, b| b.product(a.sides());
            /= [$($generics)*, B: Floating] $type, B: Binary<Quotient> = |_, _| Binary::default();
        }
    )*};
    (@new [$($generics:tt)*] $type:ty) => {
        operator_rules! {
            + [$($generics)*, B] $type, B: Binary<Sum> = |_, _| Binary::default();
            - [$($generics)*, B] $type, B: Binary<Difference> = |_, _| Binary::default();
            * [$($generics)*, B: Factor<Nalgebra>] $type, B: B::Product =
                |a, b| b.product(a.sides());
            / [$($generics)*, B: Floating] $type, B: Binary<Quotient> = |_, _| Binary::default();
            * [$($generics)*] T, $type: Binary<Product> = |_, _| Binary::default();
        }
        negation_rules!([$($generics)*] $type;);
    };
}
arithmetic! {
    [T: Floating, R: Dim, C: Dim, S: RawStorage<T, R, C>] Matrix<T, R, C, S>;
    [T: Floating, const D: usize] Point<T, D>;
}

operator_rules! {
    * [T: Floating, const D: usize, B: Factor<Nalgebra>] Rotation<T, D>, B: B::Product =
        |_, b| b.product((D, D));
    * ['a, T: Floating, const D: usize, B: Factor<Nalgebra>] &'a Rotation<T, D>, B: B::Product =
        |_, b| b.product((D, D));
    * [T: Floating, B: Turnable] UnitQuaternion<T>, B: Stated<Turned> = |_, _| Stated(Turned);
    * ['a, T: Floating, B: Turnable] &'a UnitQuaternion<T>, B: Stated<Turned> =
        |_, _| Stated(Turned);
}

/// What [`Turned`] is right for.
pub trait Turnable {}
impl<B: Turnable> Turnable for &B {}
impl<X: Turnable> Turnable for Unit<X> {}
impl<T, S> Turnable for nalgebra::Vector<T, nalgebra::U3, S> {}
impl<T: Floating> Turnable for Point<T, 3> {}
impl<T> Turnable for Quaternion<T> {}

conversion_rules! {
    [T: Floating] Vec<T> => DVector<T>;
    [T: Floating, const D: usize] [T; D] => SVector<T, D>;
    [T: Floating, const D: usize] SVector<T, D> => [T; D];
    [T: Floating, const D: usize] [T; D] => Point<T, D>;
    [T: Floating, const D: usize] SVector<T, D> => Point<T, D>;
    [T: Floating] Vector4<T> => Quaternion<T>;
}

#[diagnostic::do_not_recommend]
impl<T: Floating, const R: usize, const C: usize, M: Mode> FromRule<[[T; R]; C], M>
    for SMatrix<T, R, C>
{
    type Saved = Joined<R>;

    fn general(((columns, shadows),): (Pair<[[T; R]; C], M>,)) -> Pair<Self, M> {
        let mut floats = shadows.into_iter().flatten().map(T::carried::<M>);
        let matrix = Self::from(columns);
        (matrix, matrix.__shadow(&mut || floats.next().unwrap_or(M::ZERO)))
    }

    #[inline]
    fn forward(_: &mut Stack, _: Flags, (columns,): ([[T; R]; C],)) -> (Self, Joined<R>) {
        (columns.into(), Joined(C))
    }
}

macro_rules! sums {
    ($([$($lifetime:tt)?] $Item:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? T: Floating, const R: usize, const C: usize, M: Mode>
            FoldRule<false, $Item, M> for SMatrix<T, R, C>
        where
            Self: std::iter::Sum<$Item>,
        {
            fn general(pairs: impl Iterator<Item = Pair<$Item, M>>) -> Pair<Self, M> {
                let mut shadow = SMatrix::<_, R, C>::repeat(Float(M::ZERO));
                let terms = pairs.map(|(term, d)| {
                    shadow.iter_mut().zip(d.iter()).for_each(|(sum, d)| sum.0 = sum.0.plus(d.0));
                    term
                });
                (terms.sum(), shadow)
            }
        }
    )*};
}
sums! {
    [] SMatrix<T, R, C>;
    ['a] &'a SMatrix<T, R, C>;
}

/// nalgebra's kernels.
#[derive(Clone, Copy, Default)]
pub struct Nalgebra;

/// The matrix as it lies in memory, which is its transpose if it is listed by rows.
fn stored(grid: Grid<'_>) -> DMatrixView<'_, f64> {
    let grid = if grid.by_rows { grid.t() } else { grid };
    DMatrixView::from_slice(grid.entries, grid.rows, grid.columns)
}

impl Kernels for Nalgebra {
    fn multiply(sum: &mut [f64], factor: f64, a: Grid<'_>, b: Grid<'_>) {
        /// With a shorter side nalgebra uses its loops, which want whole columns.
        const LEAST_FOR_BLOCKS: usize = 6;
        fn strided(grid: Grid<'_>) -> DMatrixView<'_, f64, Dyn, Dyn> {
            let (down, across) = if grid.by_rows { (grid.columns, 1) } else { (1, grid.rows) };
            DMatrixView::from_slice_with_strides(
                grid.entries,
                grid.rows,
                grid.columns,
                down,
                across,
            )
        }
        let mut sum = DMatrixViewMut::from_slice(sum, a.rows, b.columns);
        if a.rows.min(a.columns).min(b.columns) >= LEAST_FOR_BLOCKS {
            return sum.gemm(factor, &strided(a), &strided(b), 1.0);
        }
        let copy = b.by_rows.then(|| b.to_columns());
        let b = DMatrixView::from_slice(copy.as_deref().unwrap_or(b.entries), b.rows, b.columns);
        match a.by_rows {
            true => sum.gemm_tr(factor, &stored(a), &b, 1.0),
            false => sum.gemm(factor, &stored(a), &b, 1.0),
        }
    }
}

impl Solver for Nalgebra {
    fn factorise(a: Grid<'_>) -> Vec<f64> {
        floats_of(&nalgebra::DMatrix::from_vec(a.rows, a.columns, a.to_columns()).lu()).into_vec()
    }

    fn solve(t: Grid<'_>, is_lower: bool, b: &mut [f64]) {
        let columns = b.len().checked_div(t.rows).unwrap_or(0);
        let b = &mut DMatrixViewMut::from_slice(b, t.rows, columns);
        match (t.by_rows, is_lower) {
            (false, true) => stored(t).solve_lower_triangular_unchecked_mut(b),
            (false, false) => stored(t).solve_upper_triangular_unchecked_mut(b),
            (true, true) => stored(t).tr_solve_upper_triangular_unchecked_mut(b),
            (true, false) => stored(t).tr_solve_lower_triangular_unchecked_mut(b),
        }
    }
}
