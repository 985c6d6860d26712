//! Views, iterators and maps. Each is the same call on the shadow.

use ad_core::__private::libraries::faer::{Beside, Faced};
use ad_core::__private::*;
use ad_macros::rules;
use faer::diag::DiagRef;
use faer::{Col, ColMut, ColRef, Mat, MatMut, MatRef, Row, RowMut, RowRef};

use crate::dense::*;
use crate::iterator::Items;

/// Declares views of an owned type, which borrow it, and of a view, which take that by value.
/// After `=>` comes what the compiled tier saves, from the shapes of the array and of the view.
macro_rules! views {
    ($Owned:ident $Whole:ident $borrow:tt {$(
        $name:ident $arguments:tt
            -> $View:ident $(=> $Saved:ty = |$whole:pat_param, $part:pat_param| $saved:expr)?;
    )*}) => {$(
        views!(@owned $Owned $borrow $name $arguments $View [$($Saved, $whole, $part, $saved)?]);
        views!(@rule ['a, 'b,] [] $Whole<'a, T>, $Whole<'b, Float<M>>,
            [] [] $name $arguments $View [$($Saved, $whole, $part, $saved)?]);
    )*};
    (@owned $Owned:ident [&$($mut:ident)?] $($rest:tt)*) => {
        views!(@rule [] ['a, 'b] $Owned<T>, $Owned<Float<M>>,
            [&'a $($mut)?] [&'b $($mut)?] $($rest)*);
    };
    // Such a form only settles types.
    (@rule $outer:tt $inner:tt $T:ty, $D:ty, $a:tt $b:tt $name:ident $given:tt $View:ident []) => {
        views! {
            @rule $outer $inner $T, $D, $a $b $name $given $View
            [NotCompiled<NoRule>, _, _, NotCompiled::default()]
        }
    };
    (
        @rule [$($outer:tt)*] [$($inner:tt)*] $T:ty, $D:ty, [$($a:tt)*] [$($b:tt)*]
        $name:ident ($($argument:ident),*) $View:ident
        [$Saved:ty, $whole:pat_param, $part:pat_param, $saved:expr]
    ) => {
        #[rules]
        impl<$($outer)* T> Table<$T, Beside<$D>> {
            fn $name<$($inner)*>(
                (values, shadows): ($($a)* $T, $($b)* Beside<$D>),
                $(($argument, _): (usize, Flat),)*
            ) -> ($View<'a, T>, Beside<$View<'b, Float<M>>>) {
                (values.$name($($argument),*), Beside(shadows.0.$name($($argument),*)))
            }
            #[forward]
            fn $name<$($inner)*>(
                values: $($a)* $T,
                $($argument: usize,)*
            ) -> ($View<'a, T>, $Saved) {
                let $whole = values.matrix().shape();
                let view = values.$name($($argument),*);
                let $part = view.matrix().shape();
                (view, $saved)
            }
        }
    };
}

/// A view whose entries are this far apart, down and across.
fn strided(
    (rows, columns): (usize, usize),
    strides: [usize; 2],
    part: (usize, usize),
) -> Viewed<2> {
    Viewed { walk: Strides::block(0, strides, part), lens: [rows * columns, part.0 * part.1] }
}

views!(Mat MatRef [&] {
    transpose() -> MatRef => Viewed<2> = |whole, part| strided(whole, [whole.0, 1], part);
    diagonal() -> DiagRef => Viewed<2> = |whole, part| strided(whole, [whole.0 + 1, 0], part);
    reverse_rows() -> MatRef;
    reverse_cols() -> MatRef;
    col(j) -> ColRef => Viewed<2> = |whole, part| Viewed::block(whole, (0, j), part);
    row(i) -> RowRef => Viewed<2> = |whole, part| Viewed::block(whole, (i, 0), part);
    subrows(i, count) -> MatRef => Viewed<2> = |whole, part| Viewed::block(whole, (i, 0), part);
    subcols(j, count) -> MatRef => Viewed<2> = |whole, part| Viewed::block(whole, (0, j), part);
    submatrix(i, j, rows, columns) -> MatRef => Viewed<2> =
        |whole, part| Viewed::block(whole, (i, j), part);
});
views!(Col ColRef [&] {
    transpose() -> RowRef => Copied = |_, _| Copied;
    as_mat() -> MatRef => Viewed<2> = |whole, part| Viewed::block(whole, (0, 0), part);
    subrows(i, count) -> ColRef => Viewed<2> = |whole, part| Viewed::block(whole, (i, 0), part);
});
views!(Row RowRef [&] {
    transpose() -> ColRef => Copied = |_, _| Copied;
    as_mat() -> MatRef => Viewed<2> = |whole, part| Viewed::block(whole, (0, 0), part);
    subcols(j, count) -> RowRef => Viewed<2> = |whole, part| Viewed::block(whole, (0, j), part);
});
views!(Mat MatMut [&mut] {
    transpose_mut() -> MatMut;
    col_mut(j) -> ColMut;
    row_mut(i) -> RowMut;
    subrows_mut(i, count) -> MatMut;
    subcols_mut(j, count) -> MatMut;
    submatrix_mut(i, j, rows, columns) -> MatMut;
});
views!(Col ColMut [&mut] {
    as_mat_mut() -> MatMut;
    subrows_mut(i, count) -> ColMut;
});
views! {
    @rule ['a, 'b,] [] DiagRef<'a, T>, DiagRef<'b, Float<M>>,
        [] [] column_vector() ColRef [Copied, _, _, Copied]
}

/// `as_ref` and `as_mut`, which borrow a view too.
macro_rules! whole_views {
    ($($Owned:ident $Shared:ident $Unique:ident;)*) => {$(
        views!(@owned $Owned [&] as_ref() $Shared [Reborrowed, _, _, Reborrowed]);
        views!(@owned $Owned [&mut] as_mut() $Unique []);
        whole_views!(@view $Shared [] as_ref $Shared [Reborrowed, _, _, Reborrowed]);
        whole_views!(@view $Unique [] as_ref $Shared []);
        whole_views!(@view $Unique [mut] as_mut $Unique []);
    )*};
    (@view $Whole:ident [$($mut:ident)?] $name:ident $View:ident $saved:tt) => {
        views! {
            @rule ['v, 'w,] ['a, 'b] $Whole<'v, T>, $Whole<'w, Float<M>>,
                [&'a $($mut)?] [&'b $($mut)?] $name() $View $saved
        }
    };
}
whole_views! {
    Mat MatRef MatMut;
    Col ColRef ColMut;
    Row RowRef RowMut;
}

macro_rules! iterators {
    ($($Owned:ident $Whole:ident [&$($mut:ident)?] $name:ident -> $Item:ty,
        $Shadow:ty $(, $wrap:ident)?;)*) => {$(
        iterators!(@rule [] ['a, 'b] $Owned<T>, $Owned<Float<M>>,
            [&'a $($mut)?] [&'b $($mut)?] $name $Item, $Shadow $(, $wrap)?);
        iterators!(@rule ['a, 'b,] [] $Whole<'a, T>, $Whole<'b, Float<M>>, [] [] $name $Item,
            $Shadow $(, $wrap)?);
    )*};
    (
        @rule [$($outer:tt)*] [$($inner:tt)*] $T:ty, $D:ty, [$($a:tt)*] [$($b:tt)*]
        $name:ident $Item:ty, $Shadow:ty $(, $wrap:ident)?
    ) => {
        #[rules]
        impl<$($outer)* T: Floating> Table<$T, Beside<$D>> {
            fn $name<$($inner)*>(
                (values, shadows): ($($a)* $T, $($b)* Beside<$D>),
            ) -> Items<impl DoubleEndedIterator<Item = ($Item, $Shadow)> + ExactSizeIterator> {
                paired(values.$name().zip(shadows.0.$name()$(.map($wrap))?))
            }
        }
    };
}
iterators! {
    Col ColRef [&] iter -> &'a T, &'b Float<M>;
    Row RowRef [&] iter -> &'a T, &'b Float<M>;
    Col ColMut [&mut] iter_mut -> &'a mut T, &'b mut Float<M>;
    Row RowMut [&mut] iter_mut -> &'a mut T, &'b mut Float<M>;
    Mat MatRef [&] col_iter -> ColRef<'a, T>, Beside<ColRef<'b, Float<M>>>, Beside;
    Mat MatRef [&] row_iter -> RowRef<'a, T>, Beside<RowRef<'b, Float<M>>>, Beside;
    Mat MatMut [&mut] col_iter_mut -> ColMut<'a, T>, Beside<ColMut<'b, Float<M>>>, Beside;
    Mat MatMut [&mut] row_iter_mut -> RowMut<'a, T>, Beside<RowMut<'b, Float<M>>>, Beside;
}

macro_rules! maps {
    ($([$($lifetimes:tt)*] $T:ty, $D:ty => $Owned:ident($($side:ident: $index:ident),*);)*) => {$(
        #[rules]
        impl<$($lifetimes)* T> Table<$T, Beside<$D>> {
            fn map<U: Floating>(
                (values, Beside(shadows)): (&$T, &Beside<$D>),
                (_, mut f): (impl FnMut(&T) -> U, impl FnMut(((&T, &Float<M>),)) -> (U, Float<M>)),
            ) -> ($Owned<U>, Beside<$Owned<Float<M>>>) {
                #[allow(unused_parens, reason = "a vector has one index")]
                let pairs = $Owned::from_fn($(values.$side(),)* |$($index),*| {
                    f(((&values[($($index),*)], &shadows[($($index),*)]),))
                });
                (pairs.map(|pair| pair.0), Beside(pairs.map(|pair| pair.1)))
            }
        }
    )*};
}
maps! {
    [] Mat<T>, Mat<Float<M>> => Mat(nrows: i, ncols: j);
    [] Col<T>, Col<Float<M>> => Col(nrows: i);
    [] Row<T>, Row<Float<M>> => Row(ncols: j);
    ['a, 'b,] MatRef<'a, T>, MatRef<'b, Float<M>> => Mat(nrows: i, ncols: j);
    ['a, 'b,] ColRef<'a, T>, ColRef<'b, Float<M>> => Col(nrows: i);
    ['a, 'b,] RowRef<'a, T>, RowRef<'b, Float<M>> => Row(ncols: j);
}
