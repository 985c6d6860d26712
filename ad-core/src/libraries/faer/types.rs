//! Matrices, columns, rows and their views as values.

use std::ops::{Index, IndexMut};

use faer::diag::DiagRef;
use faer::{Col, ColMut, ColRef, Mat, MatMut, MatRef, Row, RowMut, RowRef, Scale};

use crate::dense::*;
use crate::general::*;
use crate::rules::{CollectRule, FloatFree};
use crate::types::{Halt, Search, Shadow, Sought, Writer, holds, newtypes};
use crate::{Differentiable, Mismatch, evaluation};

/// The entries, column by column.
pub(super) fn entries<T>(matrix: MatRef<'_, T>) -> impl Iterator<Item = &T> {
    matrix.col_iter().flat_map(ColRef::iter)
}

/// Visits them.
#[inline]
pub(super) fn entries_mut<T>(matrix: MatMut<'_, T>, mut visit: impl FnMut(&mut T)) {
    for mut column in matrix.col_iter_mut() {
        match column.as_mut().try_as_col_major_mut() {
            Some(column) => column.as_slice_mut().iter_mut().for_each(&mut visit),
            None => column.iter_mut().for_each(&mut visit),
        }
    }
}

/// Any of these types, as a matrix.
pub trait Faced {
    /// The type of its entries.
    type Entry;
    /// A view of it.
    fn matrix(&self) -> MatRef<'_, Self::Entry>;
}

/// Each line has a type of `T`, its shadow's, its tangent's, and the way to a view of either.
macro_rules! arrays {
    ($($kind:ident $type:ty, $Shadow:ty, $Tangent:ident,
        |$own:ident| $matrix:expr $(, $unique:expr)?;)*) => {$(
        impl<'a, T> Faced for $type {
            type Entry = T;
            #[inline(always)]
            fn matrix(&self) -> MatRef<'_, T> {
                let $own = self;
                $matrix
            }
        }

        impl<'a, T: Floating> Differentiable for $type {
            type Tangent = $Tangent<T>;
            type Shadow<M: Mode> = Beside<$Shadow>;
            type Lite = ();
            arrays!(@$kind $Tangent);
            fn zero_tangent(&self) -> $Tangent<T> {
                $Tangent::filled(self.matrix().shape(), T::default)
            }
            fn __reset(&self, tangent: &mut $Tangent<T>) -> Result<(), Mismatch> {
                same_shape(self.matrix().shape(), tangent.matrix().shape())?;
                crate::Tangent::__each(tangent, &mut |number| *number = 0.0);
                Ok(())
            }
            fn __read<M: Mode>(&self, Beside(shadow): &Self::Shadow<M>,
                visit: &mut impl FnMut(f64, M)) {
                if self.matrix().shape() != shadow.matrix().shape() {
                    out_of_step();
                }
                let pairs = entries(self.matrix()).zip(entries(shadow.matrix()));
                pairs.for_each(|(entry, d)| visit(entry.widen(), d.0));
            }
            $(fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                let $own = self;
                let entries = $unique.col_iter_mut().flat_map(ColMut::iter_mut);
                crate::types::write::entries(entries, visit)
            })?
            fn __shape(&self, shape: &mut Vec<usize>) {
                shape.extend([self.matrix().nrows(), self.matrix().ncols()]);
            }
            #[inline]
            fn __digest(&self, in_derived: bool, digest: &mut u64) {
                if in_derived {
                    entries(self.matrix()).for_each(|entry| entry.__digest(true, digest));
                }
            }
            fn __fixed_shape() -> bool {
                false
            }
            #[inline(always)]
            fn __len(&self) -> usize {
                self.count()
            }
        }

        dense! {
            ['a, T: Floating] $type,
            |own| own.matrix().nrows() * own.matrix().ncols(),
            |own, sink| list(own.matrix(), sink)
        }

        shadow_types!(['a, M] Beside<$Shadow> => arrays!(@class $kind););

        $(impl<'a, 'b, T: Floating, M> Refill<M, Beside<arrays!(@rebound $kind $Tangent)>>
            for $type {
            fn refill(Beside($own): &mut Beside<arrays!(@rebound $kind $Tangent)>,
                visit: impl FnMut(&mut Float<M>)) {
                entries_mut($unique, visit);
            }
        })?
    )*};
    (@class unique) => { Unique };
    (@class $_:ident) => { Shared };
    (@rebound owned $Owned:ident) => { $Owned<Float<M>> };
    (@rebound unique Mat) => { MatMut<'b, Float<M>> };
    (@rebound unique Col) => { ColMut<'b, Float<M>> };
    (@rebound unique Row) => { RowMut<'b, Float<M>> };
    (@owned $Owned:ident) => {
        fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
            Beside($Owned::filled(self.matrix().shape(), || Float(seeds.next())))
        }
        fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
            shadow.clone()
        }
    };
    (@shared $Owned:ident) => {
        fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
            let floats = lent_floats(self.count(), seeds, |floats, seeds| {
                floats.fill_with(|| Float(seeds.next()));
            });
            let (rows, columns) = self.matrix().shape();
            Beside(Narrowed::narrowed(MatRef::from_column_major_slice(floats, rows, columns)))
        }
        fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
            *shadow
        }
        fn __holds(search: Search) -> bool {
            search.sought == Sought::Shared
        }
    };
    (@unique $Owned:ident) => {
        fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
            require_read_only::<Self>();
            let shadow = $Owned::filled(self.matrix().shape(), || Float(seeds.next()));
            Beside(evaluation::keep(Box::new(shadow)).as_mut())
        }
        fn __clone_shadow<M: Mode>(&self, _: &Self::Shadow<M>) -> Self::Shadow<M> {
            out_of_step()
        }
        fn __holds(search: Search) -> bool {
            search.sought == Sought::Unique
        }
    };
}

// One macro serves types with and without a lifetime.
#[allow(clippy::extra_unused_lifetimes)]
const _: () = {
    arrays! {
        owned Mat<T>, Mat<Float<M>>, Mat, |own| own.as_ref(), own.as_mut();
        owned Col<T>, Col<Float<M>>, Col, |own| own.as_ref().as_mat(), own.as_mut().as_mat_mut();
        owned Row<T>, Row<Float<M>>, Row, |own| own.as_ref().as_mat(), own.as_mut().as_mat_mut();
        shared MatRef<'a, T>, MatRef<'a, Float<M>>, Mat, |own| *own;
        shared ColRef<'a, T>, ColRef<'a, Float<M>>, Col, |own| own.as_mat();
        shared RowRef<'a, T>, RowRef<'a, Float<M>>, Row, |own| own.as_mat();
        shared DiagRef<'a, T>, DiagRef<'a, Float<M>>, Col, |own| own.column_vector().as_mat();
        unique MatMut<'a, T>, MatMut<'a, Float<M>>, Mat, |own| own.as_ref(), own.as_mut();
        unique ColMut<'a, T>, ColMut<'a, Float<M>>, Col, |own| own.as_ref().as_mat(),
            own.as_mut().as_mat_mut();
        unique RowMut<'a, T>, RowMut<'a, Float<M>>, Row, |own| own.as_ref().as_mat(),
            own.as_mut().as_mat_mut();
    }
};

#[inline]
fn list<T: Floating>(matrix: MatRef<'_, T>, sink: &mut impl Sink) {
    for column in matrix.col_iter() {
        match column.try_as_col_major() {
            Some(column) => sink.run(column.as_slice()),
            None => column.iter().for_each(|entry| sink.one(entry.widen())),
        }
    }
}

/// An owned array that can be made from the shape of a matrix.
trait Filled<E> {
    fn filled(shape: (usize, usize), entry: impl FnMut() -> E) -> Self;
}

/// A shared view that can be made from that of a matrix.
trait Narrowed<'a, E> {
    fn narrowed(matrix: MatRef<'a, E>) -> Self;
}

macro_rules! made {
    ($($Owned:ident |$shape:pat_param, $entry:ident| $fill:expr;)* /
        $($View:ident |$matrix:ident| $narrow:expr;)*) => {
        $(impl<E> Filled<E> for $Owned<E> {
            fn filled($shape: (usize, usize), mut $entry: impl FnMut() -> E) -> Self {
                $fill
            }
        })*

        $(impl<'a, E> Narrowed<'a, E> for $View<'a, E> {
            fn narrowed($matrix: MatRef<'a, E>) -> Self {
                $narrow
            }
        })*
    };
}
made! {
    Mat |(rows, columns), entry| Mat::from_fn(rows, columns, |_, _| entry());
    Col |(rows, _), entry| Col::from_fn(rows, |_| entry());
    Row |(_, columns), entry| Row::from_fn(columns, |_| entry());
    /
    MatRef |matrix| matrix;
    ColRef |matrix| matrix.col(0);
    RowRef |matrix| matrix.row(0);
    DiagRef |matrix| matrix.col(0).as_diagonal();
}

macro_rules! factors {
    ($($type:ty),*) => {$(factor!([T] $type, |own| own.matrix().shape());)*};
}
factors!(
    Mat<T>,
    Col<T>,
    Row<T>,
    MatRef<'_, T>,
    ColRef<'_, T>,
    RowRef<'_, T>,
    MatMut<'_, T>,
    ColMut<'_, T>,
    RowMut<'_, T>
);

/// The shadow of one of faer's arrays. faer's own `Index` leaves no room for another on its types.
#[derive(Clone, Copy)]
pub struct Beside<X>(pub X);

impl<X: Index<I>, B: ?Sized, I> Index<At<'_, B, I>> for Beside<X> {
    type Output = X::Output;
    #[inline(always)]
    fn index(&self, at: At<'_, B, I>) -> &X::Output {
        &self.0[at.1]
    }
}

impl<X: IndexMut<I>, B: ?Sized, I> IndexMut<At<'_, B, I>> for Beside<X> {
    #[inline(always)]
    fn index_mut(&mut self, at: At<'_, B, I>) -> &mut X::Output {
        &mut self.0[at.1]
    }
}

located_by_columns! {
    [T] Mat<T>;
    [T] MatRef<'_, T>;
    [T] MatMut<'_, T>;
}

impl<M, T: Floating> CollectRule<M, T, Float<M>> for Col<T> {
    type Shadow = Beside<Col<Float<M>>>;
    fn collect(pairs: impl Iterator<Item = (T, Float<M>)>) -> (Self, Self::Shadow) {
        let (values, shadows): (Vec<_>, Vec<_>) = pairs.unzip();
        (values.into_iter().collect(), Beside(shadows.into_iter().collect()))
    }
}

newtypes!(Scale);
dense!([T: Floating] Scale<T>, |_| 1, |scale, sink| sink.one(scale.0.widen()));
factor!([T] Scale<T>);
shadow_types!([E: Tracked + Carrier] Scale<E> => E::Class;);
