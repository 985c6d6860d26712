//! `Peekable`. Its value needs a `peek` of its own, so it cannot be a `Paired`.

use std::iter::Peekable;

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Maybe, Plain, borrowed, borrowed_mut};

/// A peekable iterator over active values, which holds their shadows too.
pub struct Peeking<P: Iterator>(Peekable<P>);

/// The shadow of a [`Peeking`].
#[derive(Clone, Copy)]
pub struct Peeked;

impl<T, D, P: Iterator<Item = (T, D)>> Peeking<P> {
    pub fn peek<'a>(&'a mut self) -> Option<&'a T>
    where
        D: 'a,
    {
        self.0.peek().map(|pair| &pair.0)
    }

    pub fn peek_mut<'a>(&'a mut self) -> Option<&'a mut T>
    where
        D: 'a,
    {
        self.0.peek_mut().map(|pair| &mut pair.0)
    }

    pub fn next_if_eq<U: ?Sized>(&mut self, expected: &U) -> Option<T>
    where
        T: PartialEq<U>,
    {
        self.0.next_if(|pair| pair.0 == *expected).map(|pair| pair.0)
    }
}

impl<T, D, P: Iterator<Item = (T, D)>> Iterator for Peeking<P> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.0.next().map(|pair| pair.0)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T, D, P: DoubleEndedIterator<Item = (T, D)>> DoubleEndedIterator for Peeking<P> {
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back().map(|pair| pair.0)
    }
}

impl<T, D, P: ExactSizeIterator<Item = (T, D)>> ExactSizeIterator for Peeking<P> {}

impl<P: Iterator<Item: Clone> + Clone> Clone for Peeking<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl Tracked for Peeked {}
impl Cursor for Peeked {}
impl Carrier for Peeked {
    type Class = Shared;
}

impl<M, T, D, P: Iterator<Item = (T, D)>> IntoPairs<M, Peeking<P>> for Peeked {
    type Item = D;
    type Pairs = Peekable<P>;
    #[inline]
    fn pairs(self, values: Peeking<P>) -> Peekable<P> {
        values.0
    }
}

impl<M, T, D, P: Iterator<Item = (T, D)>> IterShadow<M, Peeking<P>> for Peeked {
    #[inline]
    fn next_pair(&mut self, iter: &mut Peeking<P>) -> Option<(T, D)> {
        iter.0.next()
    }
}

impl<M, T, D, P: DoubleEndedIterator<Item = (T, D)>> BackShadow<M, Peeking<P>> for Peeked {
    #[inline]
    fn next_pair_back(&mut self, iter: &mut Peeking<P>) -> Option<(T, D)> {
        iter.0.next_back()
    }
}

#[rules]
impl<I: Iterator, D: IterShadow<M, I>> Table<I, D> {
    #[loose]
    fn peekable(items: (I, D)) -> (Peeking<D::Pairs>, Peeked) {
        (Peeking(pairs::<M, _, _>(items).peekable()), Peeked)
    }
}

#[rules]
impl<T, D, P: Iterator<Item = (T, D)>> Table<Peeking<P>, Peeked> {
    fn peek<'a>((iter, _): (&'a mut Peeking<P>, &mut Peeked)) -> Maybe<&'a T, &'a D> {
        iter.0.peek().map(borrowed).unzip()
    }

    fn peek_mut<'a>((iter, _): (&'a mut Peeking<P>, &mut Peeked)) -> Maybe<&'a mut T, &'a mut D> {
        iter.0.peek_mut().map(borrowed_mut).unzip()
    }

    fn next_if(
        (iter, _): (&mut Peeking<P>, &mut Peeked),
        (_, f): (impl FnOnce(&T) -> bool, impl FnOnce(((&T, &D),)) -> Plain<bool>),
    ) -> Maybe<T, D> {
        iter.0.next_if(|item| f((borrowed(item),)).0).unzip()
    }

    fn next_if_eq<U: ?Sized>(
        (iter, _): (&mut Peeking<P>, &mut Peeked),
        (expected, _): (&U, impl Sized),
    ) -> Maybe<T, D>
    where
        T: PartialEq<U>,
    {
        iter.0.next_if(|pair| pair.0 == *expected).unzip()
    }
}

#[rules]
impl<P: Iterator<Item: Clone> + Clone> Table<Peeking<P>, Peeked> {
    fn clone((iter, _): (&Peeking<P>, &Peeked)) -> (Peeking<P>, Peeked) {
        (iter.clone(), Peeked)
    }
}
