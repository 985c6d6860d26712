//! `Peekable`. Its value needs a `peek` of its own, so it cannot be a `Paired`.

use std::iter::{Map, Peekable};

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Either, Maybe, Plain, borrowed, borrowed_mut, joined, joined_result};

/// A peekable iterator over active values, which holds their shadows too.
pub struct Peeking<P: Iterator>(Inner<P, P::Item>);

type Inner<P, X> = Peekable<Map<P, fn(X) -> Held<X>>>;

/// The shadow of a [`Peeking`].
#[derive(Clone, Copy)]
pub struct Peeked;

impl<T, D, P: Iterator<Item = (T, D)>> Peeking<P> {
    pub fn peek<'a>(&'a mut self) -> Option<&'a T>
    where
        D: 'a,
    {
        self.0.peek().map(|held| &held.0.0)
    }

    pub fn peek_mut<'a>(&'a mut self) -> Option<&'a mut T>
    where
        D: 'a,
    {
        self.0.peek_mut().map(|held| &mut held.0.0)
    }

    pub fn next_if_eq<U: ?Sized>(&mut self, expected: &U) -> Option<T>
    where
        T: PartialEq<U>,
    {
        self.0.next_if(|held| held.0.0 == *expected).map(|held| held.0.0)
    }
}

impl<T, D, P: Iterator<Item = (T, D)>> Iterator for Peeking<P> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.0.next().map(|held| held.0.0)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T, D, P: DoubleEndedIterator<Item = (T, D)>> DoubleEndedIterator for Peeking<P> {
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back().map(|held| held.0.0)
    }
}

impl<T, D, P: ExactSizeIterator<Item = (T, D)>> ExactSizeIterator for Peeking<P> {}

impl<P: Iterator + Clone> Clone for Peeking<P>
where
    Held<P::Item>: Clone,
{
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
    type Pairs = Map<Inner<P, (T, D)>, fn(Held<(T, D)>) -> (T, D)>;
    #[inline]
    fn pairs(self, values: Peeking<P>) -> Self::Pairs {
        values.0.map(|held| held.0)
    }
}

impl<M, T, D, P: Iterator<Item = (T, D)>> IterShadow<M, Peeking<P>> for Peeked {
    #[inline]
    fn next_pair(&mut self, iter: &mut Peeking<P>) -> Option<(T, D)> {
        iter.0.next().map(|held| held.0)
    }
}

impl<M, T, D, P: DoubleEndedIterator<Item = (T, D)>> BackShadow<M, Peeking<P>> for Peeked {
    #[inline]
    fn next_pair_back(&mut self, iter: &mut Peeking<P>) -> Option<(T, D)> {
        iter.0.next_back().map(|held| held.0)
    }
}

#[rules]
impl<I: Iterator, D: IterShadow<M, I>> Table<I, D> {
    #[loose]
    fn peekable(items: (I, D)) -> (Peeking<D::Pairs>, Peeked) {
        (Peeking(pairs::<M, _, _>(items).map(Held as fn(_) -> _).peekable()), Peeked)
    }
}

#[rules]
impl<T, D, P: Iterator<Item = (T, D)>> Table<Peeking<P>, Peeked> {
    fn peek<'a>((iter, _): (&'a mut Peeking<P>, &mut Peeked)) -> Maybe<&'a T, &'a D> {
        iter.0.peek().map(|held| borrowed(&held.0)).unzip()
    }

    fn peek_mut<'a>((iter, _): (&'a mut Peeking<P>, &mut Peeked)) -> Maybe<&'a mut T, &'a mut D> {
        iter.0.peek_mut().map(|held| borrowed_mut(&mut held.0)).unzip()
    }

    fn next_if(
        (iter, _): (&mut Peeking<P>, &mut Peeked),
        (_, f): (impl FnOnce(&T) -> bool, impl FnOnce(((&T, &D),)) -> Plain<bool>),
    ) -> Maybe<T, D> {
        iter.0.next_if(|held| f((borrowed(&held.0),)).0).map(|held| held.0).unzip()
    }

    fn next_if_map<U, E>(
        (iter, _): (&mut Peeking<P>, &mut Peeked),
        (_, f): (impl FnOnce(T) -> Result<U, T>, impl FnOnce(((T, D),)) -> Either<U, E, T, D>),
    ) -> Maybe<U, E> {
        iter.0.next_if_map(|held| joined_result(f((held.0,))).map_err(Held)).unzip()
    }

    fn next_if_map_mut<U, E>(
        (iter, _): (&mut Peeking<P>, &mut Peeked),
        (_, f): (impl FnOnce(&mut T) -> Option<U>, impl FnOnce(((&mut T, &mut D),)) -> Maybe<U, E>),
    ) -> Maybe<U, E> {
        iter.0.next_if_map_mut(|held| joined(f((borrowed_mut(&mut held.0),)))).unzip()
    }

    fn next_if_eq<U: ?Sized>(
        (iter, _): (&mut Peeking<P>, &mut Peeked),
        (expected, _): (&U, impl Sized),
    ) -> Maybe<T, D>
    where
        T: PartialEq<U>,
    {
        iter.0.next_if(|held| held.0.0 == *expected).map(|held| held.0).unzip()
    }
}

#[rules]
impl<P: Iterator> Table<Peeking<P>, Peeked>
where
    Peeking<P>: Clone,
{
    fn clone((iter, _): (&Peeking<P>, &Peeked)) -> (Peeking<P>, Peeked) {
        (iter.clone(), Peeked)
    }
}
