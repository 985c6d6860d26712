//! Views, iterators and maps. Each is the same call on the shadow.

use std::iter::Zip;

use ad_core::__private::*;
use ad_macros::rules;
use nalgebra::allocator::Allocator;
use nalgebra::constraint::{SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use nalgebra::iter::{ColumnIter, ColumnIterMut, MatrixIter, MatrixIterMut, RowIter, RowIterMut};
use nalgebra::{
    Const, DefaultAllocator, Dim, Dyn, IsContiguous, Matrix, MatrixView, MatrixViewMut, OMatrix,
    RawStorage, RawStorageMut, U1,
};

use crate::dense::*;
use crate::iterator::Items;
use crate::pair::Unit;

/// Each line has a view and its mutable twin, their sides, and the place of their first entry.
macro_rules! views {
    ($(
        $name:ident $unique:ident $([$($N:ident),*])? ($($argument:ident: $A:ty),*) -> $P:ty,
            $Q:ty = $corner:expr;
    )*) => {$(
        #[rules]
        impl<T, R: Dim, C: Dim, S: RawStorage<T, R, C>, Z: RawStorage<Float<M>, R, C>>
            Table<Matrix<T, R, C, S>, Matrix<Float<M>, R, C, Z>>
        {
            fn $name<'a, 'b, $($(const $N: usize),*)?>(
                (values, shadows): (&'a Matrix<T, R, C, S>, &'b Matrix<Float<M>, R, C, Z>),
                $(($argument, _): ($A, impl Sized),)*
            ) -> (
                MatrixView<'a, T, $P, $Q, S::RStride, S::CStride>,
                MatrixView<'b, Float<M>, $P, $Q, Z::RStride, Z::CStride>,
            ) {
                (values.$name($($argument),*), shadows.$name($($argument),*))
            }
            #[forward]
            fn $name<'a, $($(const $N: usize),*)?>(
                values: &'a Matrix<T, R, C, S>,
                $($argument: $A,)*
            ) -> (MatrixView<'a, T, $P, $Q, S::RStride, S::CStride>, Viewed<2>) {
                let view = values.$name($($argument),*);
                let saved = Viewed::block(values.shape(), $corner, view.shape());
                (view, saved)
            }
        }

        #[rules]
        impl<T, R: Dim, C: Dim, S: RawStorageMut<T, R, C>, Z: RawStorageMut<Float<M>, R, C>>
            Table<Matrix<T, R, C, S>, Matrix<Float<M>, R, C, Z>>
        {
            fn $unique<'a, 'b, $($(const $N: usize),*)?>(
                (values, shadows): (&'a mut Matrix<T, R, C, S>, &'b mut Matrix<Float<M>, R, C, Z>),
                $(($argument, _): ($A, impl Sized),)*
            ) -> (
                MatrixViewMut<'a, T, $P, $Q, S::RStride, S::CStride>,
                MatrixViewMut<'b, Float<M>, $P, $Q, Z::RStride, Z::CStride>,
            ) {
                (values.$unique($($argument),*), shadows.$unique($($argument),*))
            }
            // This only settles types, which a call with generic arguments does not.
            #[forward]
            fn $unique<'a, $($(const $N: usize),*)?>(
                values: &'a mut Matrix<T, R, C, S>,
                $($argument: $A,)*
            ) -> (MatrixViewMut<'a, T, $P, $Q, S::RStride, S::CStride>, NotCompiled<NoRule>) {
                (values.$unique($($argument),*), NotCompiled::default())
            }
        }
    )*};
}
views! {
    row row_mut(i: usize) -> U1, C = (i, 0);
    column column_mut(j: usize) -> R, U1 = (0, j);
    rows rows_mut(i: usize, count: usize) -> Dyn, C = (i, 0);
    columns columns_mut(j: usize, count: usize) -> R, Dyn = (0, j);
    view view_mut(start: (usize, usize), shape: (usize, usize)) -> Dyn, Dyn = start;
    fixed_rows fixed_rows_mut[N](i: usize) -> Const<N>, C = (i, 0);
    fixed_columns fixed_columns_mut[N](j: usize) -> R, Const<N> = (0, j);
    fixed_view fixed_view_mut[N, K](i: usize, j: usize) -> Const<N>, Const<K> = (i, j);
}

macro_rules! iterators {
    ($($name:ident(&$($mut:ident)?) $Storage:ident -> $Iter:ident;)*) => {$(
        #[rules]
        impl<T, R: Dim, C: Dim, S: $Storage<T, R, C>, Z: $Storage<Float<M>, R, C>>
            Table<Matrix<T, R, C, S>, Matrix<Float<M>, R, C, Z>>
        {
            fn $name<'a, 'b>(
                (values, shadows): (&'a $($mut)? Matrix<T, R, C, S>,
                    &'b $($mut)? Matrix<Float<M>, R, C, Z>),
            ) -> Items<Zip<$Iter<'a, T, R, C, S>, $Iter<'b, Float<M>, R, C, Z>>> {
                paired(values.$name().zip(shadows.$name()))
            }
        }
    )*};
}
iterators! {
    iter(&) RawStorage -> MatrixIter;
    iter_mut(&mut) RawStorageMut -> MatrixIterMut;
    row_iter(&) RawStorage -> RowIter;
    row_iter_mut(&mut) RawStorageMut -> RowIterMut;
    column_iter(&) RawStorage -> ColumnIter;
    column_iter_mut(&mut) RawStorageMut -> ColumnIterMut;
}

#[rules]
impl<T, R: Dim, C: Dim, S, Z> Table<Matrix<T, R, C, S>, Matrix<Float<M>, R, C, Z>>
where
    S: RawStorageMut<T, R, C> + IsContiguous,
    Z: RawStorageMut<Float<M>, R, C> + IsContiguous,
{
    fn as_mut_slice<'a, 'b>(
        (values, shadows): (&'a mut Matrix<T, R, C, S>, &'b mut Matrix<Float<M>, R, C, Z>),
    ) -> (&'a mut [T], &'b mut [Float<M>]) {
        (values.as_mut_slice(), shadows.as_mut_slice())
    }
    #[forward]
    fn as_mut_slice<'a>(values: &'a mut Matrix<T, R, C, S>) -> (&'a mut [T], Sliced) {
        let len = values.len();
        (values.as_mut_slice(), Sliced(len))
    }
}

/// An entry with its shadow.
type One<T, M> = (T, Float<M>);

/// A new matrix with its shadow.
type New<T, R, C, M> = (OMatrix<T, R, C>, OMatrix<Float<M>, R, C>);

fn collected<T: Floating, R: Dim, C: Dim, M: Mode>(
    (rows, columns): (R, C),
    entries: impl Iterator<Item = One<T, M>>,
) -> New<T, R, C, M>
where
    DefaultAllocator: Allocator<R, C>,
{
    let (values, shadows): (Floats<_>, Floats<_>) = entries.unzip();
    (
        OMatrix::from_iterator_generic(rows, columns, values),
        OMatrix::from_iterator_generic(rows, columns, shadows),
    )
}

#[rules]
impl<T: Floating, R: Dim, C: Dim, S: RawStorage<T, R, C>, Z: RawStorage<Float<M>, R, C>>
    Table<Matrix<T, R, C, S>, Matrix<Float<M>, R, C, Z>>
{
    fn as_slice<'a, 'b>(
        (values, shadows): (&'a Matrix<T, R, C, S>, &'b Matrix<Float<M>, R, C, Z>),
    ) -> (&'a [T], &'b [Float<M>])
    where
        S: IsContiguous,
        Z: IsContiguous,
    {
        (values.as_slice(), shadows.as_slice())
    }
    #[forward]
    fn as_slice<'a>(values: &'a Matrix<T, R, C, S>) -> (&'a [T], Sliced)
    where
        S: IsContiguous,
    {
        (values.as_slice(), Sliced(values.len()))
    }

    fn map<U: Floating>(
        (values, shadows): (&Matrix<T, R, C, S>, &Matrix<Float<M>, R, C, Z>),
        (_, mut f): (impl FnMut(T) -> U, impl FnMut((One<T, M>,)) -> One<U, M>),
    ) -> New<U, R, C, M>
    where
        DefaultAllocator: Allocator<R, C>,
    {
        collected(
            values.shape_generic(),
            values.iter().zip(shadows.iter()).map(|(&x, &d)| f(((x, d),))),
        )
    }

    fn zip_map<V: Floating, U: Floating, P: RawStorage<V, R, C>, Q: RawStorage<Float<M>, R, C>>(
        (values, shadows): (&Matrix<T, R, C, S>, &Matrix<Float<M>, R, C, Z>),
        (others, dothers): (&Matrix<V, R, C, P>, &Matrix<Float<M>, R, C, Q>),
        (_, mut f): (impl FnMut(T, V) -> U, impl FnMut((One<T, M>, One<V, M>)) -> One<U, M>),
    ) -> New<U, R, C, M>
    where
        DefaultAllocator: Allocator<R, C>,
    {
        assert_eq!(values.shape(), others.shape(), "the matrices of `zip_map` differ in shape");
        let pairs = values.iter().zip(shadows.iter()).zip(others.iter().zip(dothers.iter()));
        collected(values.shape_generic(), pairs.map(|((&x, &dx), (&y, &dy))| f(((x, dx), (y, dy)))))
    }

    fn fold<U, E>(
        (values, shadows): (&Matrix<T, R, C, S>, &Matrix<Float<M>, R, C, Z>),
        start: (U, E),
        (_, mut f): (impl FnMut(U, T) -> U, impl FnMut(((U, E), One<T, M>)) -> (U, E)),
    ) -> (U, E) {
        values.iter().zip(shadows.iter()).fold(start, |total, (&x, &d)| f((total, (x, d))))
    }
}

macro_rules! setters {
    ($($name:ident[$N:ident]: $P:ty, $Q:ty where $Constraint:ty as $Same:path;)*) => {$(
        #[rules]
        impl<T: Floating, R: Dim, C: Dim, S: RawStorageMut<T, R, C>,
            Z: RawStorageMut<Float<M>, R, C>>
            Table<Matrix<T, R, C, S>, Matrix<Float<M>, R, C, Z>>
        {
            fn $name<$N: Dim, V: RawStorage<T, $P, $Q>, W: RawStorage<Float<M>, $P, $Q>>(
                (values, shadows): (&mut Matrix<T, R, C, S>, &mut Matrix<Float<M>, R, C, Z>),
                (index, _): (usize, Flat),
                (line, dline): (&Matrix<T, $P, $Q, V>, &Matrix<Float<M>, $P, $Q, W>),
            ) -> Unit
            where
                $Constraint: $Same,
            {
                (values.$name(index, line), shadows.$name(index, dline))
            }
        }
    )*};
}
setters! {
    set_row[N]: U1, N where ShapeConstraint as SameNumberOfColumns<C, N>;
    set_column[N]: N, U1 where ShapeConstraint as SameNumberOfRows<R, N>;
}

#[rules]
impl<T: Floating, R: Dim, C: Dim, S: RawStorageMut<T, R, C>, Z: RawStorageMut<Float<M>, R, C>>
    Table<Matrix<T, R, C, S>, Matrix<Float<M>, R, C, Z>>
{
    fn swap_rows(
        (values, shadows): (&mut Matrix<T, R, C, S>, &mut Matrix<Float<M>, R, C, Z>),
        (i, _): (usize, Flat),
        (k, _): (usize, Flat),
    ) -> Unit {
        (values.swap_rows(i, k), shadows.swap_rows(i, k))
    }

    fn swap_columns(
        (values, shadows): (&mut Matrix<T, R, C, S>, &mut Matrix<Float<M>, R, C, Z>),
        (j, _): (usize, Flat),
        (l, _): (usize, Flat),
    ) -> Unit {
        (values.swap_columns(j, l), shadows.swap_columns(j, l))
    }
}
