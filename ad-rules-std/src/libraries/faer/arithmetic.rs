//! New matrices, copies and reductions.

use ad_core::__private::*;
use faer::mat::AsMatRef;
use faer::{Col, ColMut, ColRef, Mat, MatMut, MatRef, Row, RowMut, RowRef};

use super::Real;
use crate::dense::*;

constant_constructors! {
    [T: Real] Mat<T>: zeros(rows: usize, columns: usize);
    [T: Real] Mat<T>: ones(rows: usize, columns: usize);
    [T: Real] Mat<T>: identity(rows: usize, columns: usize);
    [T: Real] Col<T>: zeros(len: usize);
    [T: Real] Col<T>: ones(len: usize);
    [T: Real] Row<T>: zeros(len: usize);
    [T: Real] Row<T>: ones(len: usize);
}

filled_constructors! {
    [T: Real] Mat<T>: from_fn(rows: usize, columns: usize) |i: usize, j: usize| [2, 2];
    [T: Real] Col<T>: from_fn(len: usize) |i: usize| [1, 1];
    [T: Real] Row<T>: from_fn(len: usize) |j: usize| [1, 1];
}

operations!([T: Real] Mat<T> where [] {
    #[associated] fn full(rows: usize, columns: usize, entry: T) -> Mat<T> =
        Mat::full(rows, columns, entry), [After<After<First>>] (entry, ()) as Repeated;
});

operations!([T: Real] Col<T> where [] {
    #[associated] fn full(len: usize, entry: T) -> Col<T> =
        Col::full(len, entry), [After<First>] (entry, ()) as Repeated;
});

operations!(['v, T: Real] MatRef<'v, T> where [] {
    #[associated] fn from_column_major_slice(entries: &'v [T], rows: usize, columns: usize)
        -> MatRef<'v, T> =
        MatRef::from_column_major_slice(entries, rows, columns), (entries, ()) as Relisted<false>;
    #[associated] fn from_row_major_slice(entries: &'v [T], rows: usize, columns: usize)
        -> MatRef<'v, T> =
        MatRef::from_row_major_slice(entries, rows, columns), (entries, ()) as Transfer<2> =
        Transfer(Strides::block(0, [columns, 1], (rows, columns)), 1.0);
});

operations!(['v, T: Real] ColRef<'v, T> where [] {
    #[associated] fn from_slice(entries: &'v [T]) -> ColRef<'v, T> =
        ColRef::from_slice(entries), (entries, ()) as Relisted<false>;
});

macro_rules! readers {
    ($($generics:tt $type:ty, $Owned:ident;)*) => {$(
        operations!($generics $type where [] {
            #[inherent] fn to_owned(a: &$type) -> $Owned<T> =
                a.to_owned(), (a, ()) as Relisted<false>;
            fn sum(a: &$type) -> T = a.sum(), (a, ()) as Total;
            fn norm_l2(a: &$type) -> T = a.norm_l2(), (a, ()) as Norm;
            fn norm_max(a: &$type) -> T = a.norm_max(), (a, ()) as Magnitude;
            fn squared_norm_l2(a: &$type) -> T = a.squared_norm_l2(), (a, ()) as SquaredNorm;
            fn kron[B: AsMatRef<T = T> + Dense + Rectangle](a: &$type, b: B) -> Mat<T> =
                a.kron(b), (a, b) as Kronecker = Kronecker(a.sides(), b.sides());
        });
    )*};
}
readers! {
    [T: Real] Mat<T>, Mat;
    [T: Real] Col<T>, Col;
    [T: Real] Row<T>, Row;
    ['v, T: Real] MatRef<'v, T>, Mat;
    ['v, T: Real] ColRef<'v, T>, Col;
    ['v, T: Real] RowRef<'v, T>, Row;
    ['v, T: Real] MatMut<'v, T>, Mat;
    ['v, T: Real] ColMut<'v, T>, Col;
    ['v, T: Real] RowMut<'v, T>, Row;
}

macro_rules! writers {
    ($($generics:tt $type:ty, $Source:path;)*) => {$(
        operations!($generics $type where [$type: Refill<M, Own>] {
            fn fill(a: &mut $type, entry: T) => changes a: 0 =
                a.fill(entry), [After<First>] (entry, ()) as Repeated;
            fn copy_from[B: $Source + Dense](a: &mut $type, b: B) => changes a: 0 =
                a.copy_from(b), [After<First>] (b, ()) as Relisted<false>;
        });
    )*};
}
writers! {
    [T: Real] Mat<T>, AsMatRef<T = T, Rows = usize, Cols = usize>;
    ['v, T: Real] MatMut<'v, T>, AsMatRef<T = T, Rows = usize, Cols = usize>;
    [T: Real] Col<T>, faer::col::AsColRef<T = T, Rows = usize>;
    ['v, T: Real] ColMut<'v, T>, faer::col::AsColRef<T = T, Rows = usize>;
    [T: Real] Row<T>, faer::row::AsRowRef<T = T, Cols = usize>;
    ['v, T: Real] RowMut<'v, T>, faer::row::AsRowRef<T = T, Cols = usize>;
}
