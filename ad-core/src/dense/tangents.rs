//! What the arrays of all libraries have in common as values and as tangents.
#![allow(unused_macros, unused_imports, dead_code, reason = "not every library needs all")]

use std::fmt::Debug;

use crate::general::{Float, Mode, Seeds};
use crate::{Mismatch, evaluation};

/// Checks the shape of a tangent.
pub(crate) fn same_shape<S: PartialEq + Debug>(value: S, tangent: S) -> Result<(), Mismatch> {
    let shown = |shape: S| format!("shape {shape:?}");
    if value == tangent { Ok(()) } else { Err(Mismatch::new(shown(value), shown(tangent))) }
}

/// The shadows for a shared view that spans `len` floats. `fill` sets those that it shows.
pub(crate) fn lent_floats<'a, M: Mode, S: Seeds<M>>(
    len: usize,
    seeds: &mut S,
    fill: impl FnOnce(&mut [Float<M>], &mut S),
) -> &'a [Float<M>] {
    if seeds.all_zero() {
        return evaluation::zeros_like::<f64, M>(&0.0, len);
    }
    let mut floats = vec![Float(M::ZERO); len].into_boxed_slice();
    fill(&mut floats, seeds);
    evaluation::keep(floats)
}

/// Fails unless the mutable view whose shadow is being made anew can only be read. What was written
/// through it would not reach the shadow of its array.
pub(crate) fn require_read_only<T>() {
    if !evaluation::is_lending() {
        evaluation::fail(format!(
            "a mutable view from code with no derivative is used with active values; make the \
             `{}` in differentiated code, from an array that it owns or borrows",
            std::any::type_name::<T>()
        ));
    }
}

/// The items of `Tangent` for an array whose entries, of the type `$T`, can be had as a slice. It
/// must have `entries_mut(len)`, which grows it, and `is_list()`, which says that it has the shape
/// that growth gives.
macro_rules! listed_tangent {
    ($T:ty, |$shaped:ident| $shape:expr) => {
        type Element = $T;
        type Bare = Self;
        type Fixed = [$T];
        const LAYOUT: $crate::tangent::Layout = $crate::tangent::Layout::Sequence;
        const NUMBERS: bool = <$T>::NUMBERS;
        const IS_DENSE: bool = true;

        #[inline(always)]
        fn __bare(&mut self) -> &mut Self {
            self
        }
        #[inline(always)]
        fn __fixed(&mut self, len: usize) -> &mut [$T] {
            self.__elements(len)
        }
        #[inline(always)]
        fn __add(&mut self, mut other: Self) {
            let (own, given) = (self.__len(), other.__len());
            if given > own || given == own && self.is_list() && !other.is_list() {
                std::mem::swap(self, &mut other);
            }
            let len = own.min(given);
            for (sum, term) in self.__elements(len).iter_mut().zip(other.__elements(len)) {
                sum.__add($crate::tangent::take(term));
            }
        }
        #[inline]
        fn __each(&mut self, visit: &mut impl FnMut(&mut f64)) {
            self.__elements(self.__len()).iter_mut().for_each(|entry| entry.__each(visit));
        }
        #[inline]
        fn __zip(&self, other: &Self, visit: &mut impl FnMut(f64, f64)) -> Result<(), Mismatch> {
            let shapes = [self, other].map(|$shaped| $shape);
            $crate::dense::same_shape(&shapes[0], &shapes[1])?;
            self.iter().zip(other.iter()).try_for_each(|(a, b)| a.__zip(b, visit))
        }
        #[inline]
        fn __zip_mut(&mut self, other: &Self, visit: &mut impl FnMut(&mut f64, f64)) {
            self.iter_mut().zip(other.iter()).for_each(|(a, b)| a.__zip_mut(b, visit));
        }
    };
}
pub(crate) use listed_tangent;

/// An array as a tangent.
pub(crate) trait Growing {
    /// Whether it has the shape that it would have grown to as a plain list.
    fn is_list(&self) -> bool;
}

/// Implements `Tracked` and `Carrier` for shadows.
macro_rules! shadow_types {
    ($([$($generics:tt)*] $type:ty => $class:ty;)*) => {$(
        impl<$($generics)*> $crate::general::Tracked for $type {}
        impl<$($generics)*> $crate::general::Carrier for $type {
            type Class = $class;
        }
    )*};
}
pub(crate) use shadow_types;

/// Lets shadows that can be iterated over go beside their values.
macro_rules! zipped_items {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*, M, Values: IntoIterator> IntoPairs<M, Values> for $type
        where
            Self: IntoIterator,
        {
            type Item = <Self as IntoIterator>::Item;
            type Pairs = Zip<Values::IntoIter, <Self as IntoIterator>::IntoIter>;
            #[inline(always)]
            fn pairs(self, values: Values) -> Self::Pairs {
                std::iter::zip(values, self)
            }
        }
    )*};
}
pub(crate) use zipped_items;

/// Lets shadows of `E` take these indices, and if they are marked `mut` be assigned to.
macro_rules! indexed_shadows {
    ($($generics:tt $type:ty: $($I:ty),* $(=> $mut:ident $unique:tt)?;)*) => {$(
        indexed_shadows!(@each $generics $type, [$($I),*] [$($unique)?]);
    )*};
    (@each $generics:tt $type:ty, [$($I:ty),*] $unique:tt) => {$(
        indexed_shadows!(@one $generics $type, $I, $unique);
    )*};
    (@one [$($generics:tt)*] $type:ty, $I:ty, [$([$($unique:tt)*])?]) => {
        impl<$($generics)*, B: ?Sized> std::ops::Index<$crate::general::At<'_, B, $I>> for $type {
            type Output = E;
            #[inline(always)]
            fn index(&self, at: $crate::general::At<'_, B, $I>) -> &E {
                &self[at.1]
            }
        }

        $(impl<$($unique)*, B: ?Sized> std::ops::IndexMut<$crate::general::At<'_, B, $I>>
            for $type {
            #[inline(always)]
            fn index_mut(&mut self, at: $crate::general::At<'_, B, $I>) -> &mut E {
                &mut self[at.1]
            }
        })?
    };
}
pub(crate) use indexed_shadows;

/// Lets the compiled tier find the entry `(i, j)` of matrices of `T` that are listed by columns.
macro_rules! located_by_columns {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> $crate::general::Reach for $type {
            type Target = Self;
            #[inline(always)]
            fn __reach(&self) -> &Self {
                self
            }
        }

        impl<$($generics)*, M, const UNIQUE: bool>
            $crate::compiled::Locate<M, (usize, usize), T, UNIQUE> for $type
        {
            type Saved = $crate::dense::EntryAt;

            #[inline(always)]
            fn run(&self, _: &mut $crate::compiled::Stack, (i, j): (usize, usize)) -> Self::Saved {
                // An index that is out of range is about to panic.
                let (rows, columns) = $crate::dense::Rectangle::sides(self);
                Self::Saved { len: rows * columns, position: j.wrapping_mul(rows).wrapping_add(i) }
            }
        }
    )*};
}
pub(crate) use located_by_columns;

/// The items of `Differentiable` for a factorisation, whose floats are those of its `Dense`.
/// `$rebuild` gives the one that has other floats, if there is one.
macro_rules! like_its_factors {
    (|$own:pat_param, $floats:ident| $rebuild:expr) => {
        type Lite = ();
        fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
            let floats = $crate::dense::floats_of(self);
            floats.iter().zip(shadow.iter()).for_each(|(&float, d)| visit(float, d.0));
        }
        fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
            shadow.clone()
        }
        fn __write(&mut self, visit: &mut Writer<'_>) -> Result<(), Halt> {
            let old = $crate::dense::floats_of(self);
            let mut $floats = old.clone();
            $floats[..self.count()].iter_mut().try_for_each(visit)?;
            if $floats != old {
                let $own = &*self;
                let constants = |new: &Self| $crate::dense::floats_of(new)[new.count()..].to_vec();
                match $rebuild.filter(|new| constants(new) == old[self.count()..]) {
                    Some(new) => *self = new,
                    None => return $crate::types::write::refuse(self, "would be no factorisation"),
                }
            }
            Ok(())
        }
        fn __shape(&self, shape: &mut Vec<usize>) {
            shape.push(self.count());
        }
        fn __fixed_shape() -> bool {
            false
        }
    };
}
pub(crate) use like_its_factors;

/// The entry `(i, j)` of the square matrix with these packed LU factors, which are followed by the
/// row that stands at each position after pivoting.
pub(crate) fn unfactored(floats: &[f64], n: usize, (i, j): (usize, usize)) -> f64 {
    let (factors, order) = floats.split_at(n * n);
    let row = order.iter().position(|&row| row as usize == i).unwrap_or(i);
    let lower = |k: usize| if k == row { 1.0 } else { factors[k * n + row] };
    (0..=row.min(j)).map(|k| lower(k) * factors[j * n + k]).sum()
}
