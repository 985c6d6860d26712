//! The adaptors and consumers of `Iterator`. Each works on an iterator over pairs.

mod adaptors;
mod collect;
mod consumers;
mod mapped;
mod peekable;

use std::iter::{Map, Zip};

use ad_core::__private::*;
use ad_macros::rules;
pub(crate) use collect::Stored;

use crate::pair::transposed;

/// An iterator over active values, from one over their pairs.
pub(crate) type Items<P> = (Paired<P>, Carried);

/// A function that rearranges an item. It holds nothing, so an adaptor that uses it is `Clone`.
pub trait Rearrange<X, Y>: FnMut(X) -> Y + Copy {}
impl<X, Y, F: FnMut(X) -> Y + Copy> Rearrange<X, Y> for F {}

/// Two iterators over pairs, zipped into one.
pub(crate) type Zipped<A, B, F> = Map<Zip<A, B>, F>;

/// The function of a [`Zipped`].
pub trait Transpose<T, D, U, E>: Rearrange<((T, D), (U, E)), ((T, U), (D, E))> {}
impl<T, D, U, E, F: Rearrange<((T, D), (U, E)), ((T, U), (D, E))>> Transpose<T, D, U, E> for F {}

#[inline]
pub(crate) fn zipped<T, D, U, E, A: Iterator<Item = (T, D)>, B: Iterator<Item = (U, E)>>(
    a: A,
    b: B,
) -> Zipped<A, B, impl Transpose<T, D, U, E>> {
    a.zip(b).map(transposed)
}

#[rules]
impl<C: IntoIterator, D: IntoPairs<M, C>> Table<C, D> {
    fn into_iter(items: (C, D)) -> Items<D::Pairs> {
        paired(pairs::<M, _, _>(items))
    }
}

#[rules]
impl<P: Clone> Table<Paired<P>, Carried> {
    fn clone((items, _): (&Paired<P>, &Carried)) -> (Paired<P>, Carried) {
        (items.clone(), Carried)
    }
}
