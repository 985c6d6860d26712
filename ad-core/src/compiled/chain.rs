//! What the forward half adds to an iterator chain, to learn where each item came from. The chain
//! is known by its methods' names alone, so each addition leaves any other type as it is.

use std::cell::Cell;
use std::cmp::Ordering;
use std::iter::Inspect;

use super::Lite;
use crate::rules::Key;

/// A number that one link of a chain sets, and later ones read.
pub type Gauge = Cell<usize>;

/// Says whether a type is an iterator.
pub struct Iterates<const IS: bool>;

/// Finds that out, from the type's key.
pub trait FindIterates<const IS: bool> {
    /// Does so.
    #[inline(always)]
    fn __iterates(&self) -> Iterates<IS> {
        Iterates
    }
}

impl<I: Iterator> FindIterates<true> for Key<I> {}
impl<T> FindIterates<false> for &Key<T> {}

/// Wraps what can be iterated.
pub struct Iterable;

/// Wraps nothing.
pub struct NotIterable;

/// Finds out which, from a type's key.
pub trait FindIterable<Wrapper> {
    /// Does so.
    fn __iterable(&self) -> Wrapper;
}

impl<C: IntoIterator> FindIterable<Iterable> for Key<C> {
    #[inline(always)]
    fn __iterable(&self) -> Iterable {
        Iterable
    }
}

impl<T> FindIterable<NotIterable> for &Key<T> {
    #[inline(always)]
    fn __iterable(&self) -> NotIterable {
        NotIterable
    }
}

impl Iterable {
    /// Sets `position` to that of each item.
    #[inline(always)]
    pub fn track<C: IntoIterator>(self, items: C, position: &Gauge) -> Tracker<'_, C::IntoIter> {
        Tracker { items: items.into_iter(), front: 0, position }
    }

    /// Shows each item to `watcher`.
    #[inline(always)]
    pub fn watch<C: IntoIterator, F: FnMut(&C::Item)>(
        self,
        items: C,
        watcher: F,
    ) -> Inspect<C::IntoIter, F> {
        items.into_iter().inspect(watcher)
    }

    /// Sets `chosen` to the position of the greatest or least item, once that is asked for.
    #[inline(always)]
    pub fn choose<C: IntoIterator>(self, items: C, chosen: &Gauge) -> Chooser<'_, C::IntoIter> {
        Chooser(items.into_iter(), chosen)
    }
}

impl NotIterable {
    /// See [`Iterable`].
    pub fn track<T>(self, value: T, _: &Gauge) -> T {
        value
    }

    /// See [`Iterable`].
    pub fn watch<T>(self, value: T, _: impl FnMut(&())) -> T {
        value
    }

    /// See [`Iterable`].
    pub fn choose<T>(self, value: T, _: &Gauge) -> T {
        value
    }
}

/// See [`Iterable::track`].
#[derive(Clone)]
pub struct Tracker<'a, I> {
    items: I,
    front: usize,
    position: &'a Gauge,
}

impl<I: Iterator> Iterator for Tracker<'_, I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next()?;
        self.position.set(self.front);
        self.front += 1;
        Some(item)
    }

    #[inline(always)]
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        let item = self.items.nth(n)?;
        self.position.set(self.front + n);
        self.front += n + 1;
        Some(item)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

// Only the iterators of std's sequences are run backwards, and their hints are exact.
impl<I: DoubleEndedIterator> DoubleEndedIterator for Tracker<'_, I> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<I::Item> {
        self.nth_back(0)
    }

    #[inline(always)]
    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        let item = self.items.nth_back(n)?;
        self.position.set(self.front + self.items.size_hint().0);
        Some(item)
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Tracker<'_, I> {}

/// See [`Iterable::choose`].
pub struct Chooser<'a, I>(I, &'a Gauge);

macro_rules! extremes {
    ($($by:ident $by_key:ident;)*) => {
        #[allow(missing_docs, reason = "each is `Iterator`'s")]
        impl<I: Iterator> Chooser<'_, I> {$(
            #[inline]
            pub fn $by(self, mut f: impl FnMut(&I::Item, &I::Item) -> Ordering) -> Option<I::Item> {
                let (position, item) = self.0.enumerate().$by(|a, b| f(&a.1, &b.1))?;
                self.1.set(position);
                Some(item)
            }

            #[inline]
            pub fn $by_key<K: Ord>(self, mut f: impl FnMut(&I::Item) -> K) -> Option<I::Item> {
                let (position, item) = self.0.enumerate().$by_key(|item| f(&item.1))?;
                self.1.set(position);
                Some(item)
            }
        )*}
    };
}

extremes! {
    min_by min_by_key;
    max_by max_by_key;
}

/// Moves a gauge on, from `usize::MAX` to zero at first.
#[inline(always)]
pub fn advance(gauge: &Gauge) {
    gauge.set(gauge.get().wrapping_add(1));
}

/// Multiplies a running product. Gives its old value, and the factor.
#[inline(always)]
pub fn multiply(product: &Cell<f64>, factor: impl Lite) -> [f64; 2] {
    let (before, factor) = (product.get(), factor.to_float());
    product.set(before * factor);
    [before, factor]
}
