//! Runs a simple iterator chain as a loop in the forward half itself.
//!
//! Std's `fold`, `sum` and `collect` are often not inlined. All that a recording closure captures
//! would then stay in memory, and its loop would not be vectorised.
#![allow(unsafe_code)]

use std::iter::Sum;

use super::Iterates;
use crate::erased::{convert, same};
use crate::rules::Key;

impl Iterates<true> {
    /// Gives the iterator the methods below.
    #[inline(always)]
    pub fn inlined<I>(self, items: I) -> Inlined<I> {
        Inlined(items)
    }
}

impl Iterates<false> {
    /// Leaves any other type as it is.
    pub fn inlined<T>(self, value: T) -> T {
        value
    }
}

/// An iterator that is about to be used up.
pub struct Inlined<I>(I);

/// The same, after a `map`.
pub struct InlinedMap<I, F>(I, F);

#[allow(missing_docs, reason = "each does what `Iterator`'s does")]
impl<I: Iterator> Inlined<I> {
    #[inline(always)]
    pub fn map<B, F: FnMut(I::Item) -> B>(self, f: F) -> InlinedMap<I, F> {
        InlinedMap(self.0, f)
    }

    #[inline(always)]
    pub fn fold<B, F: FnMut(B, I::Item) -> B>(self, mut total: B, mut f: F) -> B {
        for item in self.0 {
            total = f(total, item);
        }
        total
    }

    #[inline(always)]
    pub fn for_each<F: FnMut(I::Item)>(self, mut f: F) {
        for item in self.0 {
            f(item);
        }
    }
}

#[allow(missing_docs, reason = "each does what `Iterator`'s does")]
impl<B, I: Iterator, F: FnMut(I::Item) -> B> InlinedMap<I, F> {
    #[inline(always)]
    fn sum_as<T: Sum + std::ops::Add<Output = T> + 'static, S>(self) -> S {
        let (Self(items, mut f), mut total) = (self, std::iter::empty::<T>().sum::<T>());
        for item in items {
            // SAFETY: `T` is a float, which has no lifetimes.
            total = total + unsafe { convert::<B, T>(f(item)) };
        }
        // SAFETY: as above.
        unsafe { convert(total) }
    }

    #[inline(always)]
    pub fn sum<S: Sum<B>>(self) -> S {
        if same::<(B, S), (f64, f64)>() {
            self.sum_as::<f64, S>()
        } else if same::<(B, S), (f32, f32)>() {
            self.sum_as::<f32, S>()
        } else {
            self.0.map(self.1).sum()
        }
    }

    #[inline(always)]
    pub fn collect<C: FromIterator<B>>(self) -> C {
        let Self(items, mut f) = self;
        let (len, most) = items.size_hint();
        // A panic would leak what is not yet in the vector.
        if !same::<C, Vec<B>>() || std::mem::needs_drop::<B>() || most != Some(len) {
            return items.map(f).collect();
        }
        let (mut vector, mut filled) = (Vec::with_capacity(len), 0);
        let spare = &mut vector.spare_capacity_mut()[..len];
        for item in items {
            spare.get_mut(filled).unwrap_or_else(|| super::overrun()).write(f(item));
            filled += 1;
        }
        // SAFETY: that many entries have been written. `C` is `Vec<B>` but for lifetimes, and a
        // vector is collected only from its own entries, so those are the same too.
        unsafe {
            vector.set_len(filled);
            convert(vector)
        }
    }
}

/// Gives `extend` something that it can copy at once, if it is given an [`InlinedMap`].
pub trait Gather<T> {
    /// That.
    type Items;
    /// Does so.
    fn __gathered(&self, items: T) -> Self::Items;
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Gather<InlinedMap<I, F>> for Key<InlinedMap<I, F>> {
    type Items = std::vec::IntoIter<B>;
    #[inline(always)]
    fn __gathered(&self, items: InlinedMap<I, F>) -> Self::Items {
        items.collect::<Vec<B>>().into_iter()
    }
}

impl<T> Gather<T> for &Key<T> {
    type Items = T;
    #[inline(always)]
    fn __gathered(&self, items: T) -> T {
        items
    }
}
