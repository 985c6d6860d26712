//! Arithmetic with broadcasting, conversions, and the kernel of the matrix product.

use ndarray::{
    Array1, Array2, ArrayBase, ArrayRef, ArrayView1, ArrayView2, ArrayViewMut2, Dimension, RawData,
    ShapeBuilder,
};

use crate::compiled::{Flags, Stack};
use crate::dense::*;
use crate::general::{Mode, out_of_step};
use crate::rules::{Difference, FromRule, Product, Quotient, Sum};
use crate::types::{Differentiable, Pair, Shadow};

/// The most axes longer than one that a broadcast or a view can have.
pub const AXES: usize = 8;

/// An array, or a number as an array with no axes.
pub trait Shaped {
    /// The length of each axis.
    fn lengths(&self) -> &[usize];
}

macro_rules! shaped {
    ($([$($generics:tt)*] $type:ty, |$own:pat_param| $shape:expr;)*) => {$(
        impl<$($generics)*> Shaped for $type {
            #[inline(always)]
            fn lengths(&self) -> &[usize] {
                let $own = self;
                $shape
            }
        }
    )*};
}
shaped! {
    [] f32, |_| &[];
    [] f64, |_| &[];
    [T: Shaped + ?Sized] &T, |target| T::lengths(target);
    [S: RawData, D: Dimension] ArrayBase<S, D>, |array| array.shape();
    [T, D: Dimension] ArrayRef<T, D>, |array| array.shape();
}

/// Pairs the entries of two arrays that are broadcast to one shape.
pub fn broadcast(a: &[usize], b: &[usize]) -> Strides<AXES> {
    if a == b || a.is_empty() || b.is_empty() { Strides::default() } else { paired_axes(a, b) }
}

/// The same, even where an entrywise operation needs no walk.
pub fn paired_axes(a: &[usize], b: &[usize]) -> Strides<AXES> {
    // Each axis, counted from the last, with its stride in the standard layout.
    let axis = |shape: &[usize], back: usize| match shape.len().checked_sub(back) {
        Some(at) if shape[at] != 1 => {
            (shape[at], shape[at + 1..].iter().product::<usize>() as isize)
        }
        _ => (1, 0),
    };
    let axes = (1..=a.len().max(b.len())).rev().map(|back| {
        let (a, b) = (axis(a, back), axis(b, back));
        (if a.0 == 1 { b.0 } else { a.0 }, [a.1, b.1])
    });
    Strides::new([0, 0], axes)
}

macro_rules! arithmetic {
    ($($new:tt $set:tt $Slopes:ty;)*) => {$(
        arithmetic! { @lines $Slopes:
            $new [S: RawData, D: Dimension, B: Shaped] ArrayBase<S, D>, B;
            $new ['a, S: RawData, D: Dimension, B: Shaped] &'a ArrayBase<S, D>, B;
            $new ['a, T, D: Dimension, B: Shaped] &'a ArrayRef<T, D>, B;
            $new [T: Floating + Shaped, S: RawData, D: Dimension] T, ArrayBase<S, D>;
            $new ['a, T: Floating + Shaped, S: RawData, D: Dimension] T, &'a ArrayBase<S, D>;
            $new ['a, T: Floating + Shaped, D: Dimension] T, &'a ArrayRef<T, D>;
            $set [S: RawData, D: Dimension, B: Shaped] ArrayBase<S, D>, B;
        }
    )*};
    (@lines $Slopes:ty: $($operator:tt $generics:tt $A:ty, $B:ty;)*) => {
        operator_rules! {$(
            $operator $generics $A, $B: Binary<$Slopes, AXES> =
                |a, b| Binary::new(broadcast(a.lengths(), b.lengths()));
        )*}
    };
}
arithmetic! {
    + += Sum;
    - -= Difference;
    * *= Product;
    / /= Quotient;
}

negation_rules! {
    [S: RawData, D] ArrayBase<S, D>;
    ['a, S: RawData, D] &'a ArrayBase<S, D>;
    ['a, T, D] &'a ArrayRef<T, D>;
}

conversion_rules! {
    [T: Floating] Vec<T> => Array1<T>;
    ['a, T: Floating] &'a [T] => ArrayView1<'a, T>;
    ['a, T: Floating] &'a Vec<T> => ArrayView1<'a, T>;
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable, const N: usize, M: Mode> FromRule<Vec<[T; N]>, M> for Array2<T> {
    type Saved = Joined<N>;

    fn general(((rows, shadows),): (Pair<Vec<[T; N]>, M>,)) -> Pair<Self, M> {
        (rows.into(), shadows.into())
    }

    fn forward(_: &mut Stack, _: Flags, (rows,): (Vec<[T; N]>,)) -> (Self, Joined<N>) {
        let saved = Joined(rows.len());
        (rows.into(), saved)
    }
}

/// ndarray's kernels.
#[derive(Clone, Copy, Default)]
pub struct Ndarray;

impl Kernels for Ndarray {
    fn multiply(sum: &mut [f64], factor: f64, a: Grid<'_>, b: Grid<'_>) {
        fn view(grid: Grid<'_>) -> ArrayView2<'_, f64> {
            let shape = (grid.rows, grid.columns).set_f(!grid.by_rows);
            ArrayView2::from_shape(shape, grid.entries).unwrap_or_else(|_| out_of_step())
        }
        let mut sum = ArrayViewMut2::from_shape((a.rows, b.columns).f(), sum)
            .unwrap_or_else(|_| out_of_step());
        // The matrix kernel packs its operands, which a product with a vector does not repay.
        match (a.rows, a.columns, b.columns) {
            (1, _, 2..) => Self::multiply(
                sum.as_slice_memory_order_mut().unwrap_or_default(),
                factor,
                b.t(),
                a.t(),
            ),
            (.., 1) if a.by_rows => {
                let (b, mut sum) = (ArrayView1::from(b.entries), sum.column_mut(0));
                ndarray::linalg::general_mat_vec_mul(factor, &view(a), &b, 1.0, &mut sum);
            }
            (_, 1, _) | (.., 1) => {
                for (j, mut sum) in sum.columns_mut().into_iter().enumerate() {
                    for (l, column) in view(a).columns().into_iter().enumerate() {
                        sum.scaled_add(factor * b.at(l, j), &column);
                    }
                }
            }
            _ => ndarray::linalg::general_mat_mul(factor, &view(a), &view(b), 1.0, &mut sum),
        }
    }
}
