//! New matrices.

use ad_core::__private::*;
use ad_macros::rules;
use nalgebra::{DMatrix, DMatrixView, DVector, DVectorView, RowDVector, SMatrix, SVector};

use super::Real;
use super::arithmetic::transposed;
use crate::dense::*;

constant_constructors! {
    [T: Real] DMatrix<T>: zeros(rows: usize, columns: usize);
    [T: Real] DMatrix<T>: identity(rows: usize, columns: usize);
    [T: Real] DVector<T>: zeros(len: usize);
    [T: Real] RowDVector<T>: zeros(len: usize);
}

filled_constructors! {
    [T: Real] DMatrix<T>: from_fn(rows: usize, columns: usize) |i: usize, j: usize| [2, 2];
    [T: Real] DVector<T>: from_fn(len: usize) |i: usize, j: usize| [1, 2];
    [T: Real] RowDVector<T>: from_fn(len: usize) |i: usize, j: usize| [1, 2];
    [T: Real, const R: usize, const C: usize] SMatrix<T, R, C>:
        from_fn() |i: usize, j: usize| [0, 2];
}

fn on_diagonal(n: usize) -> Transfer<1> {
    Transfer(Strides::new([0, 0], [(n, [1, n as isize + 1])]), 1.0)
}

operations!([T: Real] DMatrix<T> where [] {
    #[associated] fn from_element(rows: usize, columns: usize, entry: T) -> DMatrix<T> =
        DMatrix::from_element(rows, columns, entry), [After<After<First>>] (entry, ()) as Repeated;
    #[associated] fn from_vec(rows: usize, columns: usize, entries: Vec<T>) -> DMatrix<T> =
        DMatrix::from_vec(rows, columns, entries), [After<After<First>>] (entries, ())
            as Relisted<false>;
    #[associated] fn from_column_slice(rows: usize, columns: usize, entries: &[T]) -> DMatrix<T> =
        DMatrix::from_column_slice(rows, columns, entries), [After<After<First>>] (entries, ())
            as Relisted<false>;
    #[associated] fn from_row_slice(rows: usize, columns: usize, entries: &[T]) -> DMatrix<T> =
        DMatrix::from_row_slice(rows, columns, entries), [After<After<First>>] (entries, ())
            as Transfer<2> =
        transposed((columns, rows));
    #[associated] fn from_diagonal(entries: &DVector<T>) -> DMatrix<T> =
        DMatrix::from_diagonal(entries), (entries, ()) as Transfer<1> = on_diagonal(entries.len());
});

macro_rules! vectors {
    ($($Vector:ident),*) => {$(
        operations!([T: Real] $Vector<T> where [] {
            #[associated] fn from_element(len: usize, entry: T) -> $Vector<T> =
                $Vector::from_element(len, entry), [After<First>] (entry, ()) as Repeated;
            #[associated] fn from_vec(entries: Vec<T>) -> $Vector<T> =
                $Vector::from_vec(entries), (entries, ()) as Relisted<false>;
            #[associated] fn from_column_slice(entries: &[T]) -> $Vector<T> =
                $Vector::from_column_slice(entries), (entries, ()) as Relisted<false>;
            #[associated] fn from_row_slice(entries: &[T]) -> $Vector<T> =
                $Vector::from_row_slice(entries), (entries, ()) as Relisted<false>;
        });

        #[rules]
        impl<T: Real + Differentiable<Shadow<M> = Float<M>>> Table<$Vector<T>, ()> {
            #[associated]
            fn from_iterator<C: IntoIterator<Item = T>>(
                (len, _): (usize, Flat),
                items: (C, impl IntoPairs<M, C, Item = Float<M>>),
            ) -> ($Vector<T>, $Vector<Float<M>>) {
                let (values, shadows): (Vec<_>, Vec<_>) = pairs::<M, _, _>(items).take(len).unzip();
                ($Vector::from_iterator(len, values), $Vector::from_iterator(len, shadows))
            }
        }
    )*};
}
vectors!(DVector, RowDVector);

operations!(['v, T: Real] DVectorView<'v, T> where [] {
    #[associated] fn from_slice(entries: &'v [T], len: usize) -> DVectorView<'v, T> =
        DVectorView::from_slice(entries, len), (entries, ()) as Relisted<false>;
});

operations!(['v, T: Real] DMatrixView<'v, T> where [] {
    #[associated] fn from_slice(entries: &'v [T], rows: usize, columns: usize)
        -> DMatrixView<'v, T> =
        DMatrixView::from_slice(entries, rows, columns), (entries, ()) as Relisted<false>;
});

operations!([T: Real, const R: usize, const C: usize] SMatrix<T, R, C> where [] {
    #[associated] fn from_element(entry: T) -> SMatrix<T, R, C> =
        SMatrix::from_element(entry), (entry, ()) as Repeated;
    #[associated] fn repeat(entry: T) -> SMatrix<T, R, C> =
        SMatrix::repeat(entry), (entry, ()) as Repeated;
    #[associated] fn from_column_slice(entries: &[T]) -> SMatrix<T, R, C> =
        SMatrix::from_column_slice(entries), (entries, ()) as Relisted<false>;
    #[associated] fn from_row_slice(entries: &[T]) -> SMatrix<T, R, C> =
        SMatrix::from_row_slice(entries), (entries, ()) as Transfer<2> = transposed((C, R));
});

operations!([T: Real, const D: usize] SMatrix<T, D, D> where [] {
    #[associated] fn from_diagonal(entries: &SVector<T, D>) -> SMatrix<T, D, D> =
        SMatrix::from_diagonal(entries), (entries, ()) as Transfer<1> = on_diagonal(D);
});

#[rules]
impl<T: Real, const R: usize, const C: usize> Table<SMatrix<T, R, C>, ()> {
    #[associated]
    fn from_columns(
        (values, shadows): (&[SVector<T, R>], &[SVector<Float<M>, R>]),
    ) -> (SMatrix<T, R, C>, SMatrix<Float<M>, R, C>) {
        (SMatrix::from_columns(values), SMatrix::from_columns(shadows))
    }
    // This only settles types.
    #[forward]
    fn from_columns(values: &[SVector<T, R>]) -> (SMatrix<T, R, C>, NotCompiled<NoRule>) {
        (SMatrix::from_columns(values), NotCompiled::default())
    }
}

/// `new` takes the entries row by row.
macro_rules! small {
    ($($R:literal $C:literal $N:literal: $($entry:ident)*;)*) => {$(
        operations!([T: Real] SMatrix<T, $R, $C> where [] {
            #[associated] fn new($($entry: T),*) -> SMatrix<T, $R, $C> =
                SMatrix::<T, $R, $C>::new($($entry),*), [Scalars<$N>] ([$($entry),*], ())
                    as ByRows<$R>;
        });
    )*};
}
small! {
    1 1 1: a;
    2 1 2: a b;
    3 1 3: a b c;
    4 1 4: a b c d;
    5 1 5: a b c d e;
    6 1 6: a b c d e f;
    1 2 2: a b;
    1 3 3: a b c;
    1 4 4: a b c d;
    2 2 4: a b c d;
    2 3 6: a b c d e f;
    3 2 6: a b c d e f;
    3 3 9: a b c d e f g h i;
    4 4 16: a b c d e f g h i j k l m n o p;
}

/// A matrix with `R` rows, from a list that goes row by row.
#[derive(Clone, Copy, Default)]
pub struct ByRows<const R: usize>;

impl<const R: usize> Operation for ByRows<R> {
    #[inline(always)]
    fn reads(_: [bool; 2]) -> [bool; 3] {
        [false; 3]
    }

    #[inline(always)]
    fn pull(self, _: Point<'_>, seed: &[f64], da: Place<'_>, _: Place<'_>) {
        let columns = seed.len() / R;
        add_each(da, |k| seed[k % columns * R + k / columns]);
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], _: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        carry(shadows, (0..a.len()).map(|k| a[k % R * (a.len() / R) + k / R]));
    }
}
