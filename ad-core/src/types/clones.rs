//! The check that a clone has its original's floats, as every rule that clones assumes.
//!
//! Only a hand-written `Clone` of a derived type can fail it, so for other types it compiles to
//! nothing.

use std::marker::PhantomData;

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
                "cloning a `{}` changed its floats; do that in a `#[differentiable]` method instead",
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
