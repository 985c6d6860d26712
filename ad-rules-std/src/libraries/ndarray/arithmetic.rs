//! Functions of the entries, reductions and products.

use ad_core::__private::libraries::ndarray::{AXES, Ndarray, Shaped, paired_axes};
use ad_core::__private::*;
use ndarray::linalg::Dot;
use ndarray::{Array, ArrayRef, Axis, Dimension, Ix1, Ix2, RemoveAxis};
use num_traits::{Float as Real, FromPrimitive};

use crate::dense::*;
use crate::float;

macro_rules! functions {
    ($($name:ident)*; $($binary:ident($B:ty))*) => {
        operations!([T: Floating + Real, D: Dimension] ArrayRef<T, D> where [] {
            $(fn $name(a: &ArrayRef<T, D>) -> Array<T, D> =
                a.$name(), (a, ()) as Unary<float::$name>;)*
            $(fn $binary(a: &ArrayRef<T, D>, b: $B) -> Array<T, D> =
                a.$binary(b), (a, b) as Binary<float::$binary>;)*
        });
    };
}
functions! {
    floor ceil round trunc fract abs signum recip sqrt cbrt exp exp2 exp_m1 ln log2 log10 ln_1p
    sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh to_degrees to_radians;
    powi(i32) powf(T) log(T) hypot(T)
}

/// Adds the entries along an axis, or if `is_mean` takes their mean.
fn along(shape: &[usize], Axis(axis): Axis, is_mean: bool) -> Transfer<AXES> {
    let mut reduced = shape.to_vec();
    // An axis that is out of range is about to panic.
    let len = reduced.get_mut(axis).map_or(1, |len| std::mem::replace(len, 1));
    Transfer(paired_axes(shape, &reduced), if is_mean { 1.0 / len as f64 } else { 1.0 })
}

/// The product of two vectors or matrices, of which a left vector is a row.
fn product(a: &[usize], b: &[usize]) -> MatrixProduct<Ndarray> {
    let rows = if let [rows, _] = *a { rows } else { 1 };
    let columns = if let [_, columns] = *b { columns } else { 1 };
    MatrixProduct { sizes: [rows, a[a.len() - 1], columns], by_rows: [true; 3], kernels: Ndarray }
}

operations!([T: Floating + Real + FromPrimitive, D: Dimension] ArrayRef<T, D> where [] {
    fn pow2(a: &ArrayRef<T, D>) -> Array<T, D> = a.pow2(), (a, ()) as Squared;
    fn sum(a: &ArrayRef<T, D>) -> T = a.sum(), (a, ()) as Total;
    fn mean(a: &ArrayRef<T, D>) -> Option<T> = a.mean(), (a, ()) as Mean;
    fn product(a: &ArrayRef<T, D>) -> T = a.product(), (a, ()) as Multiplied;
    fn var(a: &ArrayRef<T, D>, lost: T) -> T = a.var(lost), (a, lost) as Deviation;
    fn std(a: &ArrayRef<T, D>, lost: T) -> T = a.std(lost), (a, lost) as Deviation =
        Deviation(true);
    fn sum_axis(a: &ArrayRef<T, D>, axis: Axis) -> Array<T, D::Smaller> where [D: RemoveAxis] =
        a.sum_axis(axis), (a, ()) as Transfer<AXES> = along(a.shape(), axis, false);
    fn mean_axis(a: &ArrayRef<T, D>, axis: Axis) -> Option<Array<T, D::Smaller>>
        where [D: RemoveAxis] =
        a.mean_axis(axis), (a, ()) as Transfer<AXES> = along(a.shape(), axis, true);
});

macro_rules! products {
    ($($D:ty),*) => {$(
        operations!([T: Floating + Real] ArrayRef<T, $D> where [] {
            fn dot[B: Dense + Shaped + Pointee + ?Sized](a: &ArrayRef<T, $D>, b: &B)
                -> <ArrayRef<T, $D> as Dot<B>>::Output
                where [ArrayRef<T, $D>: Dot<B>]
                = a.dot(b), (a, b) as MatrixProduct<Ndarray> = product(a.shape(), b.lengths());
        });
    )*};
}
products!(Ix1, Ix2);

operations!([T: Floating, D: Dimension] ArrayRef<T, D> where [ArrayRef<T, D>: Refill<M, Own>] {
    fn fill(a: &mut ArrayRef<T, D>, entry: T) => changes a: 0 =
        a.fill(entry), [After<First>] (entry, ()) as Repeated;
    fn assign[E: Dimension](a: &mut ArrayRef<T, D>, b: &ArrayRef<T, E>) => changes a: 0 =
        a.assign(b), [After<First>] (b, ()) as Transfer<AXES> =
        Transfer(paired_axes(b.shape(), a.shape()), 1.0);
});

/// Gives shadows to the variances along an axis, or to their roots.
fn deviations<M: Mode, T, D: RemoveAxis>(
    operation: Deviation,
    (values, shadows): (&ArrayRef<T, D>, &ArrayRef<Float<M>, D>),
    (axis, lost): (Axis, (T, Float<M>)),
    results: Array<T, D::Smaller>,
) -> Pair<Array<T, D::Smaller>, M>
where
    T: Floating + Differentiable<Shadow<M> = Float<M>>,
{
    let lanes = std::iter::zip(values.lanes(axis), shadows.lanes(axis));
    let mut floats = lanes.zip(&results).map(|((lane, shadow), &result)| {
        let operands = [DualList::new(&lane, &shadow), DualList::new(&lost.0, &lost.1)];
        shadowed::<M, T>(operation, operands, result).1.0
    });
    let shadow = results.__shadow(&mut || floats.next().unwrap_or(M::ZERO));
    drop(floats);
    (results, shadow)
}

#[ad_macros::rules]
impl<T, D: Dimension> Table<ArrayRef<T, D>, ArrayRef<Float<M>, D>>
where
    T: Floating + Real + FromPrimitive + Differentiable<Shadow<M> = Float<M>>,
{
    fn var_axis(
        array: (&ArrayRef<T, D>, &ArrayRef<Float<M>, D>),
        (axis, _): (Axis, impl Sized),
        lost: (T, Float<M>),
    ) -> Pair<Array<T, D::Smaller>, M>
    where
        D: RemoveAxis,
    {
        deviations(Deviation(false), array, (axis, lost), array.0.var_axis(axis, lost.0))
    }

    fn std_axis(
        array: (&ArrayRef<T, D>, &ArrayRef<Float<M>, D>),
        (axis, _): (Axis, impl Sized),
        lost: (T, Float<M>),
    ) -> Pair<Array<T, D::Smaller>, M>
    where
        D: RemoveAxis,
    {
        deviations(Deviation(true), array, (axis, lost), array.0.std_axis(axis, lost.0))
    }

    fn scaled_add<E: Dimension>(
        (values, shadows): (&mut ArrayRef<T, D>, &mut ArrayRef<Float<M>, D>),
        factor: (T, Float<M>),
        (terms, dterms): (&ArrayRef<T, E>, &ArrayRef<Float<M>, E>),
    ) -> ((), ()) {
        values.scaled_add(factor.0, terms);
        let changes = ndarray::Zip::from(terms)
            .and(dterms)
            .map_collect(|&term, &d| Dual::from(factor) * Dual::from((term, d)));
        (shadows.zip_mut_with(&changes, |sum, change| sum.0 = sum.0.plus(change.carried)), ())
    }
}
