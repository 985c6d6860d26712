//! Methods that take a closure. ndarray leaves their order open.

use ad_core::__private::libraries::ndarray::InOrder;
use ad_core::__private::*;
use ad_macros::rules;
use ndarray::{Array, ArrayBase, ArrayRef, ArrayView1, Axis, DataMut, Dimension, RemoveAxis};

use crate::pair::{Unit, cloned};

/// Maps in the order of the indices, as the compiled tier does.
fn mapped<'a, 'b, T, E, D: Dimension, U, F>(
    (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
    mut f: impl FnMut((&'a T, &'b E)) -> (U, F),
) -> (Array<U, D>, Array<F, D>) {
    let (mut shadows, mut results) = (shadows.iter(), Vec::with_capacity(values.len()));
    let mapped = InOrder(values).map(|value| {
        let (result, shadow) = f((value, shadows.next().unwrap_or_else(|| out_of_step())));
        results.push(shadow);
        result
    });
    (mapped, Array::from_shape_vec(values.raw_dim(), results).unwrap_or_else(|_| out_of_step()))
}

/// The pairs in the order of the values' memory, which a fold's rounding depends on.
fn as_stored<'a, 'b, T, E, D: Dimension>(
    (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
) -> Vec<(&'a T, &'b E)> {
    let mut pairs: Vec<_> = values.iter().zip(shadows).collect();
    if !values.is_standard_layout() {
        let by_address: std::collections::HashMap<_, _> =
            pairs.drain(..).map(|pair| (std::ptr::from_ref(pair.0), pair)).collect();
        values.for_each(|value| pairs.push(by_address[&std::ptr::from_ref(value)]));
    }
    pairs
}

#[rules]
impl<T, E, D: Dimension> Table<ArrayRef<T, D>, ArrayRef<E, D>> {
    fn map<'a, 'b, U, F>(
        array: (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
        (_, mut f): (impl FnMut(&'a T) -> U, impl FnMut(((&'a T, &'b E),)) -> (U, F)),
    ) -> (Array<U, D>, Array<F, D>) {
        mapped(array, |entry| f((entry,)))
    }

    fn fold<'a, 'b, U, F>(
        array: (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
        start: (U, F),
        (_, mut f): (impl FnMut(U, &'a T) -> U, impl FnMut(((U, F), (&'a T, &'b E))) -> (U, F)),
    ) -> (U, F) {
        as_stored(array).into_iter().fold(start, |total, entry| f((total, entry)))
    }

    fn for_each<'a, 'b>(
        array: (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
        (_, mut f): (impl FnMut(&'a T), impl FnMut(((&'a T, &'b E),)) -> Unit),
    ) -> Unit {
        (as_stored(array).into_iter().for_each(|entry| f((entry,)).0), ())
    }

    fn map_inplace(
        (values, shadows): (&mut ArrayRef<T, D>, &mut ArrayRef<E, D>),
        (_, mut f): (impl FnMut(&mut T), impl FnMut(((&mut T, &mut E),)) -> Unit),
    ) -> Unit {
        (values.iter_mut().zip(shadows).for_each(|entry| f((entry,)).0), ())
    }

    fn zip_mut_with<U: Differentiable, B: Dimension>(
        (values, shadows): (&mut ArrayRef<T, D>, &mut ArrayRef<E, D>),
        (others, dothers): (&ArrayRef<U, B>, &ArrayRef<Shadow<U, M>, B>),
        (_, mut f): (
            impl FnMut(&mut T, &U),
            impl FnMut(((&mut T, &mut E), (&U, &Shadow<U, M>))) -> Unit,
        ),
    ) -> Unit {
        let shape = values.raw_dim();
        let Some((others, dothers)) = others.broadcast(shape.clone()).zip(dothers.broadcast(shape))
        else {
            panic!(
                "could not broadcast array from shape {:?} to {:?}",
                others.shape(),
                values.shape()
            )
        };
        let pairs = values.iter_mut().zip(shadows).zip(others.iter().zip(&dothers));
        (pairs.for_each(|pairs| f(pairs).0), ())
    }

    fn map_axis<'a, 'b, U, F>(
        (values, shadows): (&'a ArrayRef<T, D>, &'b ArrayRef<E, D>),
        (axis, _): (Axis, impl Sized),
        (_, mut f): (
            impl FnMut(ArrayView1<'a, T>) -> U,
            impl FnMut(((ArrayView1<'a, T>, ArrayView1<'b, E>),)) -> (U, F),
        ),
    ) -> (Array<U, D::Smaller>, Array<F, D::Smaller>)
    where
        D: RemoveAxis,
    {
        let (values, shadows) =
            (values.map_axis(axis, |lane| lane), shadows.map_axis(axis, |lane| lane));
        mapped((&values, &shadows), |(lane, d)| f(((*lane, *d),)))
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = E> + Clone, E, D: Dimension>
    Table<ArrayRef<T, D>, ArrayRef<E, D>>
{
    fn mapv<U, F>(
        array: (&ArrayRef<T, D>, &ArrayRef<E, D>),
        (_, mut f): (impl FnMut(T) -> U, impl FnMut(((T, E),)) -> (U, F)),
    ) -> (Array<U, D>, Array<F, D>) {
        mapped(array, |entry| f((cloned::<M, T>(entry),)))
    }

    fn mapv_inplace(
        array: (&mut ArrayRef<T, D>, &mut ArrayRef<E, D>),
        (_, f): (impl FnMut(T) -> T, impl FnMut(((T, E),)) -> (T, E)),
    ) -> Unit {
        (replace::<M, T, D>(array, f), ())
    }
}

#[rules]
impl<T, S: DataMut<Elem = T>, Z: DataMut<Elem = Shadow<T, M>>, D: Dimension>
    Table<ArrayBase<S, D>, ArrayBase<Z, D>>
where
    T: Differentiable + Clone,
{
    fn mapv_into(
        (mut values, mut shadows): (ArrayBase<S, D>, ArrayBase<Z, D>),
        (_, f): (impl FnMut(T) -> T, impl FnMut((Pair<T, M>,)) -> Pair<T, M>),
    ) -> (ArrayBase<S, D>, ArrayBase<Z, D>) {
        replace::<M, T, D>((&mut values, &mut shadows), f);
        (values, shadows)
    }
}

type Shadows<T, D, M> = ArrayRef<Shadow<T, M>, D>;

fn replace<M: Mode, T: Differentiable + Clone, D: Dimension>(
    (values, shadows): (&mut ArrayRef<T, D>, &mut Shadows<T, D, M>),
    mut f: impl FnMut((Pair<T, M>,)) -> Pair<T, M>,
) {
    for (value, shadow) in values.iter_mut().zip(shadows) {
        (*value, *shadow) = f((cloned::<M, T>((value, shadow)),));
    }
}
