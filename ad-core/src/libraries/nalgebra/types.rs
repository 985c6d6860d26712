//! Matrices and views as values and as tangents.
#![allow(unsafe_code)]

use std::fmt::Debug;
use std::iter::Zip;

use nalgebra::allocator::Allocator;
use nalgebra::{
    ArrayStorage, Const, DefaultAllocator, Dim, Dyn, IsContiguous, Matrix, MatrixView,
    MatrixViewMut, OMatrix, RawStorage, RawStorageMut, StorageMut, VecStorage, ViewStorage,
    ViewStorageMut,
};

use crate::compiled::{Mapped, Miss, Route};
use crate::dense::*;
use crate::general::{Flat, Float, IntoPairs, Mode, Seeds, Shared, Unique, out_of_step};
use crate::rules::name_key;
use crate::types::{Halt, Search, Sought, Writer, write};
use crate::{Differentiable, Mismatch, Tangent, evaluation};

/// The shape that holds `len` entries as a list.
fn list_shape<R: Dim, C: Dim>(len: usize) -> (R, C) {
    let rest = |other: usize| if other == 0 { 0 } else { len.div_ceil(other) };
    let (rows, columns) = match (R::try_to_usize(), C::try_to_usize()) {
        (Some(rows), Some(columns)) => (rows, columns),
        (Some(rows), None) => (rows, rest(rows)),
        (None, Some(columns)) => (rest(columns), columns),
        (None, None) => (len, 1),
    };
    (R::from_usize(rows), C::from_usize(columns))
}

impl<T, R: Dim, C: Dim, S: RawStorage<T, R, C>> Growing for Matrix<T, R, C, S> {
    #[inline(always)]
    fn is_list(&self) -> bool {
        self.shape_generic() == list_shape(self.len())
    }
}

/// The row and the column of the entry that has a field's name, as in `v.x` and `m.m12`.
const fn coordinate(key: u64) -> Option<(usize, usize)> {
    const NAMES: [(&str, usize); 9] =
        [("x", 0), ("y", 1), ("z", 2), ("w", 3), ("a", 4), ("b", 5), ("i", 0), ("j", 1), ("k", 2)];
    let mut at = 0;
    while at < 36 {
        if at < NAMES.len() && name_key(NAMES[at].0) == key {
            return Some((NAMES[at].1, 0));
        }
        if let Ok(name) = str::from_utf8(&[b'm', b'1' + at as u8 / 6, b'1' + at as u8 % 6])
            && name_key(name) == key
        {
            return Some((at / 6, at % 6));
        }
        at += 1;
    }
    None
}

// SAFETY: the allocator's buffer owns its floats.
unsafe impl<T: Floating, R: Dim, C: Dim, S> Tangent for Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C, Buffer<T> = S>,
    S: StorageMut<T, R, C> + IsContiguous + Clone + Debug,
{
    listed_tangent!(T, |matrix| matrix.shape());

    const FLOATS: Option<usize> =
        if std::mem::needs_drop::<S>() { None } else { Some(size_of::<S>() / size_of::<T>()) };

    #[inline(always)]
    fn __zero() -> Self {
        let (rows, columns) = list_shape(0);
        Self::from_fn_generic(rows, columns, |_, _| T::__zero())
    }
    #[inline(always)]
    fn __elements(&mut self, len: usize) -> &mut [T] {
        if Self::FLOATS.is_none() && self.len() < len {
            std::hint::cold_path();
            let (rows, columns) = list_shape(len);
            let entries = self.iter().copied().chain(std::iter::repeat(T::__zero()));
            *self = Self::from_iterator_generic(
                rows,
                columns,
                entries.take(rows.value() * columns.value()),
            );
        }
        &mut self.as_mut_slice()[..len]
    }
    #[inline(always)]
    fn __len(&self) -> usize {
        self.len()
    }
    #[inline(always)]
    fn __part<'a, const VARIANT: u64, const KEY: u64, Next: Route<'a>>(
        &'a mut self,
        route: Next,
    ) -> Result<Next::End, Miss> {
        // A point and a quaternion have the tangent of their coordinates.
        if const { KEY == name_key("coords") } {
            return route.follow(self);
        }
        let position = const { coordinate(KEY) }.map(|(i, j)| j * self.nrows() + i);
        route.follow(position.and_then(|at| self.as_mut_slice().get_mut(at)).ok_or(Miss::Unknown)?)
    }
}

/// The items that matrices with any storage have.
macro_rules! like_its_entries {
    ($R:ty, $C:ty) => {
        type Tangent = OMatrix<T, $R, $C>;
        type Lite = ();
        #[inline]
        fn zero_tangent(&self) -> Self::Tangent {
            let (rows, columns) = self.shape_generic();
            OMatrix::<T, $R, $C>::from_element_generic(rows, columns, T::default())
        }
        #[inline]
        fn __reset(&self, tangent: &mut Self::Tangent) -> Result<(), Mismatch> {
            same_shape(self.shape(), tangent.shape())
                .map(|()| tangent.as_mut_slice().fill(T::default()))
        }
        #[inline]
        fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
            if self.shape() != shadow.shape() {
                out_of_step();
            }
            self.iter().zip(shadow.iter()).for_each(|(entry, d)| visit(entry.widen(), d.0));
        }
        fn __shape(&self, shape: &mut Vec<usize>) {
            shape.extend([self.nrows(), self.ncols()]);
        }
        #[inline]
        fn __digest(&self, in_derived: bool, digest: &mut u64) {
            if in_derived {
                self.iter().for_each(|entry| entry.__digest(true, digest));
            }
        }
        #[inline(always)]
        fn __len(&self) -> usize {
            self.len()
        }
    };
}

macro_rules! owners {
    ($([$($generics:tt)*] $R:ty, $C:ty: $Own:ty, $Shadow:ty, $is_fixed:literal;)*) => {$(
        impl<T: Floating, $($generics)*> Differentiable for Matrix<T, $R, $C, $Own> {
            type Shadow<M: Mode> = Matrix<Float<M>, $R, $C, $Shadow>;
            like_its_entries!($R, $C);
            #[inline]
            fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
                let (rows, columns) = self.shape_generic();
                OMatrix::<_, $R, $C>::from_fn_generic(rows, columns, |_, _| Float(seeds.next()))
            }
            #[inline]
            fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
                Clone::clone(shadow)
            }
            fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
                write::entries(self.iter_mut(), visit)
            }
            fn __fixed_shape() -> bool {
                $is_fixed
            }
        }
    )*};
}
owners! {
    [const R: usize, const C: usize] Const<R>, Const<C>:
        ArrayStorage<T, R, C>, ArrayStorage<Float<M>, R, C>, true;
    [C: Dim] Dyn, C: VecStorage<T, Dyn, C>, VecStorage<Float<M>, Dyn, C>, false;
    [const R: usize] Const<R>, Dyn:
        VecStorage<T, Const<R>, Dyn>, VecStorage<Float<M>, Const<R>, Dyn>, false;
}

/// The count of floats that a view reaches over. The strides are part of its type, so its shadow
/// must have them too.
fn span((rows, columns): (usize, usize), (down, across): (usize, usize)) -> usize {
    (rows * down + columns * across + 1).saturating_sub(down + across)
}

/// Sets the shadows of a view's entries, among those of all that it reaches over.
fn seed_view<M: Mode>(
    floats: &mut [Float<M>],
    ((rows, columns), (down, across)): ((usize, usize), (usize, usize)),
    seeds: &mut impl Seeds<M>,
) {
    let mut is_set = vec![false; floats.len()];
    for at in (0..columns).flat_map(|j| (0..rows).map(move |i| i * down + j * across)) {
        if std::mem::replace(&mut is_set[at], true) {
            evaluation::fail("the entries of an active view overlap; use `into_owned`".to_owned());
        }
        floats[at] = Float(seeds.next());
    }
}

impl<'a, T: Floating, R: Dim, C: Dim, RS: Dim, CS: Dim> Differentiable
    for MatrixView<'a, T, R, C, RS, CS>
where
    DefaultAllocator: Allocator<R, C>,
{
    type Shadow<M: Mode> = MatrixView<'a, Float<M>, R, C, RS, CS>;
    like_its_entries!(R, C);
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        let (layout, (rows, columns)) = ((self.shape(), self.strides()), self.shape_generic());
        let fill = |floats: &mut [_], seeds: &mut _| seed_view(floats, layout, seeds);
        let (floats, (down, across)) =
            (lent_floats(span(layout.0, layout.1), seeds, fill), self.data.strides());
        MatrixView::from_slice_with_strides_generic(floats, rows, columns, down, across)
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        *shadow
    }
    fn __fixed_shape() -> bool {
        false
    }
    fn __holds(search: Search) -> bool {
        search.sought == Sought::Shared
    }
}

impl<'a, T: Floating, R: Dim, C: Dim, RS: Dim, CS: Dim> Differentiable
    for MatrixViewMut<'a, T, R, C, RS, CS>
where
    DefaultAllocator: Allocator<R, C>,
{
    type Shadow<M: Mode> = MatrixViewMut<'a, Float<M>, R, C, RS, CS>;
    like_its_entries!(R, C);
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        require_read_only::<Self>();
        let (layout, (rows, columns)) = ((self.shape(), self.strides()), self.shape_generic());
        let floats = evaluation::keep::<[_]>(vec![Float(M::ZERO); span(layout.0, layout.1)].into());
        seed_view(floats, layout, seeds);
        let (down, across) = self.data.strides();
        MatrixViewMut::from_slice_with_strides_generic(floats, rows, columns, down, across)
    }
    fn __clone_shadow<M: Mode>(&self, _: &Self::Shadow<M>) -> Self::Shadow<M> {
        out_of_step()
    }
    fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
        write::entries(self.iter_mut(), visit)
    }
    fn __fixed_shape() -> bool {
        false
    }
    fn __holds(search: Search) -> bool {
        search.sought == Sought::Unique
    }
}

/// What a shadow with this storage lets a function with no rule do.
pub trait Exposure {
    /// The class.
    type Class: crate::general::Class;
}

macro_rules! exposures {
    ($([$($generics:tt)*] $type:ty => $class:ty;)*) => {$(
        impl<E, $($generics)*> Exposure for $type {
            type Class = $class;
        }
    )*};
}
exposures! {
    [const R: usize, const C: usize] ArrayStorage<E, R, C> => Shared;
    [R: Dim, C: Dim] VecStorage<E, R, C> => Shared;
    [R: Dim, C: Dim, RS: Dim, CS: Dim] ViewStorage<'_, E, R, C, RS, CS> => Shared;
    [R: Dim, C: Dim, RS: Dim, CS: Dim] ViewStorageMut<'_, E, R, C, RS, CS> => Unique;
}

shadow_types! {
    [M, R, C, S: Exposure] Matrix<Float<M>, R, C, S> => S::Class;
}

dense! {
    [T: Floating, R: Dim, C: Dim, S: RawStorage<T, R, C>] Matrix<T, R, C, S>,
    |matrix| matrix.len(),
    |matrix, sink| match side_by_side(matrix) {
        Some(entries) => sink.run(entries),
        None => matrix.iter().for_each(|entry| sink.one(entry.widen())),
    },
    |matrix| side_by_side(matrix)
}

#[inline(always)]
fn side_by_side<T, R: Dim, C: Dim, S: RawStorage<T, R, C>>(
    matrix: &Matrix<T, R, C, S>,
) -> Option<&[T]> {
    let ((rows, columns), (down, across)) = (matrix.shape(), matrix.strides());
    let is_whole = down == 1 && (across == rows || columns == 1) && !matrix.is_empty();
    // SAFETY: with those strides the storage holds nothing but its entries, which are borrowed.
    is_whole.then(|| unsafe { std::slice::from_raw_parts(matrix.as_ptr(), matrix.len()) })
}

impl<M, T: Floating, R: Dim, C: Dim, S, Z> Refill<M, Matrix<Float<M>, R, C, Z>>
    for Matrix<T, R, C, S>
where
    S: RawStorage<T, R, C>,
    Z: RawStorageMut<Float<M>, R, C>,
{
    #[inline]
    fn refill(shadow: &mut Matrix<Float<M>, R, C, Z>, visit: impl FnMut(&mut Float<M>)) {
        shadow.iter_mut().for_each(visit);
    }
}

factor!([T, R: Dim, C: Dim, S: RawStorage<T, R, C>] Matrix<T, R, C, S>, |matrix| matrix.shape());

indexed_shadows! {
    [E, R: Dim, C: Dim, S: RawStorage<E, R, C>] Matrix<E, R, C, S>: usize, (usize, usize)
        => mut [E, R: Dim, C: Dim, S: RawStorageMut<E, R, C>];
}

located_by_columns! {
    [T, R: Dim, C: Dim, S: RawStorage<T, R, C>] Matrix<T, R, C, S>;
}

zipped_items! {
    [E, R, C, S] Matrix<E, R, C, S>;
    [E, R, C, S] &Matrix<E, R, C, S>;
    [E, R, C, S] &mut Matrix<E, R, C, S>;
}

impl<'a, T: 'a, R: 'a, C: 'a, S: 'a> Mapped<'a> for Matrix<T, R, C, S> {
    type Lent = &'a Self;
    #[inline(always)]
    fn lend(&'a self) -> &'a Self {
        self
    }
}

crate::__constant_type!([] Dyn, (Flat,), (),);
crate::__constant_type!([const N: usize] Const<N>, Flat, (),);
