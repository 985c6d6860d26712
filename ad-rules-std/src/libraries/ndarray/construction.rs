//! New arrays, and the same entries in another shape or type.

use ad_core::__private::libraries::ndarray::AXES;
use ad_core::__private::*;
use ad_macros::rules;
use ndarray::{
    Array, Array1, Array2, ArrayBase, ArrayRef, ArrayView, Axis, CowArray, Data, Dimension,
    IntoDimension, Ix1, IxDyn, RemoveAxis, ShapeBuilder, ShapeError, StrideShape,
};
use num_traits::{One, Zero};

use super::views::walk_to;
use crate::dense::*;

constant_constructors! {
    [T: Differentiable + Clone + Zero, D: Dimension] Array<T, D>:
        zeros[Sh: ShapeBuilder<Dim = D>](shape: Sh);
    [T: Differentiable + Clone + One, D: Dimension] Array<T, D>:
        ones[Sh: ShapeBuilder<Dim = D>](shape: Sh);
    [T: Differentiable + Clone + Zero + One] Array2<T>: eye(n: usize);
}

// A shape must be a plain one, since another order would move the entries.
filled_constructors! {
    [T: Differentiable, D: Dimension<Pattern: Differentiable>] Array<T, D>:
        from_shape_fn[Sh: IntoDimension<Dim = D>](shape: Sh) |index: D::Pattern| [1, 1];
}

operations!([T: Floating] Array1<T> where [] {
    #[associated] fn from_vec(entries: Vec<T>) -> Array1<T> =
        Array1::from_vec(entries), (entries, ()) as Relisted<false>;
});

operations!([T: Floating + Zero] Array2<T> where [] {
    #[associated] fn from_diag(entries: &ArrayRef<T, Ix1>) -> Array2<T> =
        Array2::from_diag(&entries.view()), (entries, ()) as Transfer<1> =
        Transfer(Strides::new([0, 0], [(entries.len(), [1, entries.len() as isize + 1])]), 1.0);
});

operations!([T: Floating, D: Dimension] Array<T, D> where [] {
    #[associated] fn from_elem[Sh: ShapeBuilder<Dim = D>](shape: Sh, entry: T) -> Array<T, D> =
        Array::from_elem(shape, entry), [After<First>] (entry, ()) as Repeated;
    #[associated] fn from_shape_vec[Sh: Into<StrideShape<D>> + Clone](shape: Sh, entries: Vec<T>)
        -> Result<Array<T, D>, ShapeError> =
        Array::from_shape_vec(shape, entries), [After<First>] (entries, ()) as Transfer<AXES> =
        arranged(shape.clone().into(), &entries);
});

operations!(['v, T: Floating, D: Dimension] ArrayView<'v, T, D> where [] {
    #[associated] fn from_shape[Sh: Into<StrideShape<D>> + Clone](shape: Sh, entries: &'v [T])
        -> Result<ArrayView<'v, T, D>, ShapeError> =
        ArrayView::from_shape(shape, entries), [After<First>] (entries, ()) as Transfer<AXES> =
        arranged(shape.clone().into(), entries);
});

/// From a list to the array that has its entries in this shape, which may say their order.
fn arranged<T, D: Dimension>(shape: StrideShape<D>, entries: &[T]) -> Transfer<AXES> {
    let walk = |view: ArrayView<'_, T, D>| match view.is_standard_layout() {
        true => Strides::new([0, 0], [(view.len(), [1, 1])]),
        false => walk_to(entries.as_ptr(), &view),
    };
    Transfer(ArrayView::from_shape(shape, entries).map(walk).unwrap_or_default(), 1.0)
}

operations!([T: Floating, D: Dimension] ArrayRef<T, D> where [] {
    #[inherent] fn to_owned(a: &ArrayRef<T, D>) -> Array<T, D> =
        a.to_owned(), (a, ()) as Relisted<false>;
    fn flatten['a](a: &'a ArrayRef<T, D>) -> CowArray<'a, T, Ix1> =
        a.flatten(), (a, ()) as Relisted<false>;
    fn to_shape['a, Sh: IntoDimension](a: &'a ArrayRef<T, D>, shape: Sh)
        -> Result<CowArray<'a, T, Sh::Dim>, ShapeError> =
            a.to_shape(shape), (a, ()) as Relisted<false>;
});

operations!([T: Floating] ArrayRef<T, Ix1> where [] {
    fn to_vec(a: &ArrayRef<T, Ix1>) -> Vec<T> = a.to_vec(), (a, ()) as Relisted<false>;
});

operations!([T: Floating, S: Data<Elem = T>, D: Dimension] ArrayBase<S, D> where [] {
    #[inherent] fn to_owned(a: &ArrayBase<S, D>) -> Array<T, D> =
        a.to_owned(), (a, ()) as Relisted<false>;
    fn into_owned(a: ArrayBase<S, D>) -> Array<T, D> = a.into_owned(), (a, ()) as Relisted<false>;
    fn into_shape_with_order[Sh: IntoDimension](a: ArrayBase<S, D>, shape: Sh)
        -> Result<ArrayBase<S, Sh::Dim>, ShapeError> =
            a.into_shape_with_order(shape), (a, ()) as Relisted<false>;
    fn into_dimensionality[E: Dimension](a: ArrayBase<S, D>)
        -> Result<ArrayBase<S, E>, ShapeError> =
        a.into_dimensionality(), (a, ()) as Relisted<false>;
    fn into_dyn(a: ArrayBase<S, D>) -> ArrayBase<S, IxDyn> =
        a.into_dyn(), (a, ()) as Relisted<false>;
});

#[rules]
impl<T> Table<Array1<T>, ()> {
    #[associated]
    fn from_iter<C: IntoIterator<Item = T>, E>(
        items: (C, impl IntoPairs<M, C, Item = E>),
    ) -> (Array1<T>, Array1<E>) {
        <Array1<T> as CollectRule<M, T, E>>::collect(pairs::<M, _, _>(items))
    }
}

#[rules]
impl<T: Clone, E: Clone, D: RemoveAxis> Table<ArrayRef<T, D>, ArrayRef<E, D>> {
    fn select(
        (values, shadows): (&ArrayRef<T, D>, &ArrayRef<E, D>),
        (axis, _): (Axis, impl Sized),
        (indices, _): (&[usize], &[Flat]),
    ) -> (Array<T, D>, Array<E, D>) {
        (values.select(axis, indices), shadows.select(axis, indices))
    }
}
