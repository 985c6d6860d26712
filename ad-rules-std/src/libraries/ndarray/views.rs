//! Views and iterators. Each is the same call on the shadow.

use std::cell::RefCell;

use ad_core::__private::libraries::ndarray::AXES;
use ad_core::__private::*;
use ad_macros::rules;
use ndarray::{
    ArrayBase, ArrayRef, ArrayView, ArrayViewMut, Axis, Data, Dimension, IntoDimension, Ix1, Ix2,
    NdIndex, RemoveAxis, Slice, SliceArg,
};

use crate::dense::*;
use crate::iterator::Items;
use crate::pair::{Maybe, Unit};

/// Where the entries of a view of an array with this shape come from. The view is taken of a byte
/// for each entry, in the standard layout, so that addresses are positions.
fn viewed<D: Dimension, E: Dimension>(
    shape: D,
    view: impl for<'a> FnOnce(&'a ArrayRef<u8, D>) -> ArrayView<'a, u8, E>,
) -> Viewed<AXES> {
    thread_local! {
        static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    }
    BYTES.with_borrow_mut(|bytes| {
        let len = shape.size();
        if bytes.len() < len {
            *bytes = vec![0; len];
        }
        let whole = ArrayView::from_shape(shape, &bytes[..len]).unwrap_or_else(|_| out_of_step());
        let part = view(&whole);
        Viewed { walk: walk_to(whole.as_ptr(), &part), lens: [len, part.len()] }
    })
}

/// From the list that starts at `first` to the entries of a view into it.
pub(super) fn walk_to<T, D: Dimension>(
    first: *const T,
    view: &ArrayView<'_, T, D>,
) -> Strides<AXES> {
    let own_stride = |axis: usize| view.shape()[axis + 1..].iter().product::<usize>() as isize;
    let axes = (0..view.ndim()).map(|i| (view.shape()[i], [view.strides()[i], own_stride(i)]));
    Strides::new([view.as_ptr().addr().wrapping_sub(first.addr()) / size_of::<T>(), 0], axes)
}

/// Each line has a shared view of an array with `$D` axes, and may have its mutable twin.
macro_rules! views {
    ($(
        $generics:tt $D:ty: $name:ident $($unique:ident)? $([$($own:tt)*])?
            ($($argument:ident: $A:ty => $given:expr),*) -> $E:ty;
    )*) => {$(
        views!(@shared $generics $D, $name [$($($own)*)?] ($($argument: $A => $given),*) $E);
        views!(@unique $generics $D,
            [$($unique)?] [$($($own)*)?] ($($argument: $A => $given),*) $E);
    )*};
    (@unique $generics:tt $D:ty, [] $($rest:tt)*) => {};
    (
        @shared [$($generics:tt)*] $D:ty, $name:ident [$($own:tt)*]
        ($($argument:ident: $A:ty => $given:expr),*) $Axes:ty
    ) => {
        #[rules]
        impl<T, E, $($generics)*> Table<ArrayRef<T, $D>, ArrayRef<E, $D>> {
            fn $name<'a, 'b, $($own)*>(
                (values, shadows): (&'a ArrayRef<T, $D>, &'b ArrayRef<E, $D>),
                $(($argument, _): ($A, impl Sized),)*
            ) -> (ArrayView<'a, T, $Axes>, ArrayView<'b, E, $Axes>) {
                (values.$name($($given),*), shadows.$name($($given),*))
            }
            #[forward]
            fn $name<'a, $($own)*>(
                values: &'a ArrayRef<T, $D>,
                $($argument: $A,)*
            ) -> (ArrayView<'a, T, $Axes>, Viewed<AXES>) {
                (values.$name($($given),*), viewed(values.raw_dim(), |all| all.$name($($given),*)))
            }
        }
    };
    (
        @unique [$($generics:tt)*] $D:ty, [$name:ident] [$($own:tt)*]
        ($($argument:ident: $A:ty => $given:expr),*) $Axes:ty
    ) => {
        #[rules]
        impl<T, E, $($generics)*> Table<ArrayRef<T, $D>, ArrayRef<E, $D>> {
            fn $name<'a, 'b, $($own)*>(
                (values, shadows): (&'a mut ArrayRef<T, $D>, &'b mut ArrayRef<E, $D>),
                $(($argument, _): ($A, impl Sized),)*
            ) -> (ArrayViewMut<'a, T, $Axes>, ArrayViewMut<'b, E, $Axes>) {
                (values.$name($($given),*), shadows.$name($($given),*))
            }
        }
    };
}
views! {
    [D: Dimension] D: t() -> D;
    [D: Dimension] D: diag diag_mut() -> Ix1;
    [D: Dimension] D: slice slice_mut[I: SliceArg<D>](info: I => &info) -> I::OutDim;
    [D: Dimension] D: slice_axis slice_axis_mut(axis: Axis => axis, part: Slice => part) -> D;
    [D: RemoveAxis] D: index_axis index_axis_mut(axis: Axis => axis, i: usize => i) -> D::Smaller;
    [] Ix2: row row_mut(i: usize => i) -> Ix1;
    [] Ix2: column column_mut(j: usize => j) -> Ix1;
}
views!(@unique [D: Dimension] D, [view_mut] [] () D);

/// The same for methods that take an array of any kind by value.
macro_rules! moves {
    ($($name:ident $([$($own:tt)*])? ($($argument:ident: $A:ty => $given:expr),*)
        -> $Axes:ty $(where $D:ident: $Bound:ident)?;)*) => {$(
        #[rules]
        impl<S: Data, Z: Data, D: Dimension $(+ $Bound)?> Table<ArrayBase<S, D>, ArrayBase<Z, D>> {
            fn $name<$($($own)*)?>(
                (values, shadows): (ArrayBase<S, D>, ArrayBase<Z, D>),
                $(($argument, _): ($A, impl Sized),)*
            ) -> (ArrayBase<S, $Axes>, ArrayBase<Z, $Axes>) {
                (values.$name($($given),*), shadows.$name($($given),*))
            }
            #[forward]
            fn $name<$($($own)*)?>(values: ArrayBase<S, D>, $($argument: $A,)*)
                -> (ArrayBase<S, $Axes>, Viewed<AXES>) {
                let shape = values.raw_dim();
                (values.$name($($given),*), viewed(shape, |all| all.view().$name($($given),*)))
            }
        }
    )*};
}
moves! {
    reversed_axes() -> D;
    permuted_axes[P: IntoDimension<Dim = D> + Clone](axes: P => axes.clone()) -> D;
    insert_axis(axis: Axis => axis) -> D::Larger;
    remove_axis(axis: Axis => axis) -> D::Smaller where D: RemoveAxis;
    index_axis_move(axis: Axis => axis, i: usize => i) -> D::Smaller where D: RemoveAxis;
    slice_move[I: SliceArg<D>](info: I => &info) -> I::OutDim;
}

/// Each line has an iterator, how it borrows, and its items in an array of `X`.
macro_rules! iterators {
    ($($name:ident(&$($mut:ident)? $(, $argument:ident: $A:ty)?)
        -> $Item:ident $(where $Bound:ident)?;)*) => {$(
        #[rules]
        impl<T, E, D: Dimension $(+ $Bound)?> Table<ArrayRef<T, D>, ArrayRef<E, D>> {
            fn $name<'a, 'b>(
                (values, shadows): (&'a $($mut)? ArrayRef<T, D>, &'b $($mut)? ArrayRef<E, D>),
                $(($argument, _): ($A, impl Sized),)?
            ) -> Items<std::iter::Zip<ndarray::iter::$Item<'a, T, iterators!(@axes $Item)>,
                ndarray::iter::$Item<'b, E, iterators!(@axes $Item)>>> {
                paired(std::iter::zip(values.$name($($argument)?), shadows.$name($($argument)?)))
            }
        }
    )*};
    (@axes Iter) => { D };
    (@axes IterMut) => { D };
    (@axes $_:ident) => { D::Smaller };
}
iterators! {
    iter(&) -> Iter;
    iter_mut(&mut) -> IterMut;
    rows(&) -> LanesIter;
    rows_mut(&mut) -> LanesIterMut;
    columns(&) -> LanesIter;
    columns_mut(&mut) -> LanesIterMut;
    lanes(&, axis: Axis) -> LanesIter;
    lanes_mut(&mut, axis: Axis) -> LanesIterMut;
    outer_iter(&) -> AxisIter where RemoveAxis;
    outer_iter_mut(&mut) -> AxisIterMut where RemoveAxis;
    axis_iter(&, axis: Axis) -> AxisIter where RemoveAxis;
    axis_iter_mut(&mut, axis: Axis) -> AxisIterMut where RemoveAxis;
}

/// An item of `indexed_iter`, with its shadow.
type Indexed<P, T, E, M> = ((P, T), (Shadow<P, M>, E));

/// The entries of a shadow whose array's are a slice.
fn as_its_values<S>(values: Option<impl Sized>, shadows: Option<S>) -> Option<S> {
    values.map(|_| {
        shadows.unwrap_or_else(|| {
            ad_core::refuse(
                "`as_slice` is called on a transposed view of an array that is stored by columns; \
                 call it on `to_owned()` of the view",
            )
        })
    })
}

#[rules]
impl<T, E, D: Dimension> Table<ArrayRef<T, D>, ArrayRef<E, D>> {
    fn view<'a, 'b>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
    ) -> (ArrayView<'a, T, D>, ArrayView<'b, E, D>) {
        (values.view(), shadows.view())
    }
    #[forward]
    fn view<'a>(values: &'a ArrayRef<T, D>) -> (ArrayView<'a, T, D>, Reborrowed) {
        (values.view(), Reborrowed)
    }

    fn broadcast<'a, 'b, Sh: IntoDimension + Clone>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
        (shape, _): (Sh, impl Sized),
    ) -> Maybe<ArrayView<'a, T, Sh::Dim>, ArrayView<'b, E, Sh::Dim>> {
        (values.broadcast(shape.clone()), shadows.broadcast(shape))
    }

    fn as_slice<'a, 'b>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
    ) -> Maybe<&'a [T], &'b [E]> {
        (values.as_slice(), as_its_values(values.as_slice(), shadows.as_slice()))
    }
    #[forward]
    fn as_slice<'a>(values: &'a ArrayRef<T, D>) -> (Option<&'a [T]>, Unwrapped) {
        (values.as_slice(), Unwrapped)
    }

    fn windows<'a, 'b, Sh: IntoDimension<Dim = D> + Clone>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
        (shape, _): (Sh, impl Sized),
    ) -> Items<impl Iterator<Item = (ArrayView<'a, T, D>, ArrayView<'b, E, D>)>> {
        paired(std::iter::zip(values.windows(shape.clone()), shadows.windows(shape)))
    }

    fn get<'a, 'b, I: NdIndex<D> + Clone>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
        (index, _): (I, impl Sized),
    ) -> Maybe<&'a T, &'b E> {
        (values.get(index.clone()), shadows.get(index))
    }

    fn first<'a, 'b>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
    ) -> Maybe<&'a T, &'b E> {
        (values.first(), shadows.first())
    }

    fn last<'a, 'b>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
    ) -> Maybe<&'a T, &'b E> {
        (values.last(), shadows.last())
    }

    fn swap<I: NdIndex<D> + Clone>(
        (values, shadows): (&mut ArrayRef<T, D>, &mut ArrayRef<E, D>),
        (i, _): (I, impl Sized),
        (j, _): (I, impl Sized),
    ) -> Unit {
        (values.swap(i.clone(), j.clone()), shadows.swap(i, j))
    }

    fn indexed_iter<'a, 'b>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
    ) -> Items<impl ExactSizeIterator<Item = Indexed<D::Pattern, &'a T, &'b E, M>>>
    where
        D::Pattern: Differentiable,
    {
        paired(values.indexed_iter().zip(shadows).map(with_index::<M, _, _, _>))
    }

    fn indexed_iter_mut<'a, 'b>(
        (values, shadows): (&'a mut ArrayRef<T, D>, &'b mut ArrayRef<E, D>),
    ) -> Items<impl ExactSizeIterator<Item = Indexed<D::Pattern, &'a mut T, &'b mut E, M>>>
    where
        D::Pattern: Differentiable,
    {
        paired(values.indexed_iter_mut().zip(shadows).map(with_index::<M, _, _, _>))
    }
}

fn with_index<M: Mode, P: Differentiable, T, E>(
    ((index, value), d): ((P, T), E),
) -> Indexed<P, T, E, M> {
    let (index, flat) = constant::<P, M>(index);
    ((index, value), (flat, d))
}

/// The result is an `Option` of the whole first argument.
#[derive(Clone, Copy, Default)]
pub struct Unwrapped;

impl Pullback for Unwrapped {
    #[inline]
    fn pull<const PHASE: u8>(
        self,
        _: [f64; 2],
        mut seed: impl Tangent,
        mut places: impl Arguments,
    ) {
        shift(entry(Some(&mut seed), 0), places.split().0);
    }

    fn survey<S: Tangent, A: Arguments>(survey: &mut Survey) {
        survey.moves::<S::Element, A::First>();
    }
}
