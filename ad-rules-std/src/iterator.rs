//! The adaptors and consumers of `Iterator`. Each works on an iterator over pairs.

use std::iter::{Map, Zip};

use ad_core::__private::*;
use ad_macros::rules;

/// An iterator over active values, from one over their pairs.
pub(crate) type Items<P> = (Paired<P>, Carried);

/// Two iterators over pairs, zipped into one.
pub struct Zipped<A, B>(Zip<A, B>);

pub(crate) fn zipped<A: Iterator, B: Iterator>(a: A, b: B) -> Zipped<A, B> {
    Zipped(a.zip(b))
}

impl<T, D, U, E, A: Iterator<Item = (T, D)>, B: Iterator<Item = (U, E)>> Iterator for Zipped<A, B> {
    type Item = ((T, U), (D, E));
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|((a, da), (b, db))| ((a, b), (da, db)))
    }
}

#[rules]
impl<I: Iterator, D: IterShadow<M, I>> Table<I, D> {
    fn map<U, E>(
        items: (I, D),
        (_, mut f): (impl FnMut(I::Item) -> U, impl FnMut(((I::Item, D::Item),)) -> (U, E)),
    ) -> Items<Map<D::Pairs, impl FnMut((I::Item, D::Item)) -> (U, E)>> {
        paired(pairs::<M, _, _>(items).map(move |item| f((item,))))
    }
}

#[rules]
impl<T: Differentiable, I: Iterator<Item = T>, D: IterShadow<M, I, Item = Shadow<T, M>>>
    Table<I, D>
{
    fn sum<S: FoldRule<false, T, M>>(items: (I, D)) -> Pair<S, M> {
        S::general(pairs::<M, _, _>(items))
    }
}
