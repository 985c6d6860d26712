//! Indexing, iterating over, mapping and collecting arrays.

use std::iter::Zip;
use std::ops::{Index, IndexMut};

use ndarray::{
    Array, Array1, ArrayBase, ArrayRef, Data, DataMut, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4, Ix5,
    Ix6, IxDyn, NdIndex, RawData,
};

use super::types::shaped;
use crate::compiled::{Locate, Mapped, Stack};
use crate::dense::{EntryAt, zipped_items};
use crate::general::{At, IntoPairs, Reach};
use crate::rules::CollectRule;

// With a generic dimension these would overlap ndarray's own impls.
macro_rules! shadow_indices {
    ($($D:ty),*) => {$(
        shadow_indices!(@one $D, [S: Data<Elem = E>,] [S: DataMut<Elem = E>,] ArrayBase<S, $D>);
        shadow_indices!(@one $D, [] [] ArrayRef<E, $D>);
    )*};
    (@one $D:ty, [$($shared:tt)*] [$($unique:tt)*] $type:ty) => {
        impl<$($shared)* E, B: ?Sized, I: NdIndex<$D>> Index<At<'_, B, I>> for $type {
            type Output = E;
            #[inline(always)]
            fn index(&self, at: At<'_, B, I>) -> &E {
                &self[at.1]
            }
        }

        impl<$($unique)* E, B: ?Sized, I: NdIndex<$D>> IndexMut<At<'_, B, I>> for $type {
            #[inline(always)]
            fn index_mut(&mut self, at: At<'_, B, I>) -> &mut E {
                &mut self[at.1]
            }
        }
    };
}
shadow_indices!(Ix0, Ix1, Ix2, Ix3, Ix4, Ix5, Ix6, IxDyn);

/// An index with a number for each axis. A plain `usize` is a position already.
pub trait Coordinates {
    /// The numbers.
    fn numbers(self) -> impl IntoIterator<Item = usize>;
}

macro_rules! coordinates {
    ($([$($generics:tt)*] $type:ty => $N:expr;)*) => {$(
        impl<$($generics)*> Coordinates for $type {
            #[inline(always)]
            fn numbers(self) -> impl IntoIterator<Item = usize> {
                <[usize; $N]>::from(self)
            }
        }
    )*};
}
coordinates! {
    [const N: usize] [usize; N] => N;
    [] (usize, usize) => 2;
    [] (usize, usize, usize) => 3;
    [] (usize, usize, usize, usize) => 4;
}

macro_rules! located {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*, D> Reach for $type {
            type Target = Self;
            #[inline(always)]
            fn __reach(&self) -> &Self {
                self
            }
        }

        impl<$($generics)*, D: Dimension, M, I: Coordinates, const UNIQUE: bool>
            Locate<M, I, T, UNIQUE> for $type
        {
            type Saved = EntryAt;

            #[inline(always)]
            fn run(&self, _: &mut Stack, index: I) -> EntryAt {
                // An index that is out of range is about to panic.
                let axes = self.shape().iter().zip(index.numbers());
                let position = axes.fold(0, |outer: usize, (&len, i)| {
                    outer.wrapping_mul(len).wrapping_add(i)
                });
                EntryAt { len: self.len(), position }
            }
        }
    )*};
}
located! {
    [T, S: RawData<Elem = T>] ArrayBase<S, D>;
    [T] &ArrayRef<T, D>;
    [T] &mut ArrayRef<T, D>;
}

zipped_items! {
    [S: RawData, D] ArrayBase<S, D>;
    [S: RawData, D] &ArrayBase<S, D>;
    [S: RawData, D] &mut ArrayBase<S, D>;
    [E, D] &ArrayRef<E, D>;
    [E, D] &mut ArrayRef<E, D>;
}

impl<M, T, E> CollectRule<M, T, E> for Array1<T> {
    type Shadow = Array1<E>;
    fn collect(pairs: impl Iterator<Item = (T, E)>) -> (Self, Array1<E>) {
        let (values, shadows): (Vec<T>, Vec<E>) = pairs.unzip();
        (values.into(), shadows.into())
    }
}

/// An array whose maps go in the order of its indices, as its floats are listed. ndarray leaves
/// the order open, and follows the memory.
pub struct InOrder<'a, T, D>(pub &'a ArrayRef<T, D>);

#[allow(missing_docs, reason = "each does what ndarray's does")]
impl<'a, T, D: Dimension> InOrder<'a, T, D> {
    #[inline(always)]
    pub fn map<U, F: FnMut(&'a T) -> U>(self, f: F) -> Array<U, D> {
        match self.0.as_slice() {
            Some(entries) => {
                let results = crate::compiled::Iterates::<true>.inlined(entries.iter());
                shaped(self.0.raw_dim(), results.map(f).collect())
            }
            None => laid_out_as(self.0, self.0.iter().map(f).collect()),
        }
    }

    #[inline(always)]
    pub fn mapv<U, F: FnMut(T) -> U>(self, mut f: F) -> Array<U, D>
    where
        T: Clone,
    {
        self.map(
            #[inline(always)]
            move |entry| f(entry.clone()),
        )
    }
}

/// The entries in the layout that ndarray's `map` gives, on which the rounding of a sum depends.
fn laid_out_as<T, U, D: Dimension>(model: &ArrayRef<T, D>, entries: Vec<U>) -> Array<U, D> {
    let mut places = model.map(|_| None);
    places.iter_mut().zip(entries).for_each(|(place, entry)| *place = Some(entry));
    places.map_mut(|place| place.take().expect("each has been set"))
}

macro_rules! mapped {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<'a, $($generics)*, D: 'a> Mapped<'a> for $type {
            type Lent = InOrder<'a, T, D>;
            #[inline(always)]
            fn lend(&'a self) -> InOrder<'a, T, D> {
                InOrder(self)
            }
        }
    )*};
}
mapped! {
    [T: 'a, S: Data<Elem = T>] ArrayBase<S, D>;
    [T: 'a] ArrayRef<T, D>;
}
