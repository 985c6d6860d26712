//! The check that a clone has its original's floats, as every rule that clones assumes.
//!
//! Only a hand-written `Clone` of a derived type can fail it, so for other types it compiles to
//! nothing.

use std::iter::Map;
use std::marker::PhantomData;
use std::{array, option, vec};

use crate::{Differentiable, evaluation};

/// A digest of values that are about to be cloned.
pub struct Originals<T>(u64, PhantomData<fn(&T)>);

impl<T: Differentiable> Originals<T> {
    /// Takes the digest.
    #[inline(always)]
    pub fn new<'a>(values: impl IntoIterator<Item = &'a T>) -> Self
    where
        T: 'a,
    {
        let mut digest = 0;
        values.into_iter().for_each(|value| value.__digest(false, &mut digest));
        Self(digest, PhantomData)
    }

    /// Ends the evaluation unless `copies` have the originals' floats, in order.
    #[inline(always)]
    pub fn check<'a>(&self, copies: impl IntoIterator<Item = &'a T>)
    where
        T: 'a,
    {
        if Self::new(copies).0 != self.0 {
            evaluation::fail(format!(
                "cloning a `{}` changed its floats; do that in a `#[differentiable]` method \
                 instead",
                std::any::type_name::<T>()
            ));
        }
    }

    /// The same for many copies of one original.
    #[inline(always)]
    pub fn check_each<'a>(&self, copies: impl IntoIterator<Item = &'a T>)
    where
        T: 'a,
    {
        copies.into_iter().for_each(|copy| self.check([copy]));
    }
}

/// Checks the result of `vec![value; len]`, whose last entry is `value` itself.
#[inline(always)]
pub fn checked_repeats<T: Differentiable>(values: Vec<T>) -> Vec<T> {
    if let Some((original, copies)) = values.split_last() {
        Originals::new([original]).check_each(copies);
    }
    values
}

/// A pair that an iterator holds, so that cloning the iterator is checked.
pub struct Held<P>(pub P);

impl<T: Differentiable + Clone, D: Clone> Clone for Held<(T, D)> {
    fn clone(&self) -> Self {
        let copy = self.0.clone();
        Originals::new([&self.0.0]).check([&copy.0]);
        Self(copy)
    }
}

/// An iterator over at most one pair.
pub type Single<P> = Map<option::IntoIter<Held<P>>, fn(Held<P>) -> P>;

/// Makes it.
#[inline]
pub fn single<P>(pair: Option<P>) -> Single<P> {
    pair.map(Held).into_iter().map(|held| held.0)
}

/// An iterator that owns its values, and checks its clones.
pub struct Moved<I>(pub I);

macro_rules! checked {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<T: Differentiable + Clone, $($generics)*> Clone for Moved<$type> {
            fn clone(&self) -> Self {
                let copy = self.0.clone();
                Originals::new(self.0.as_slice()).check(copy.as_slice());
                Self(copy)
            }
        }
    )*};
}
checked!([] vec::IntoIter<T>, [const N: usize] array::IntoIter<T, N>);

impl<I: Iterator> Iterator for Moved<I> {
    type Item = I::Item;
    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Moved<I> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<I::Item> {
        self.0.next_back()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Moved<I> {}
