//! Iteration over values and their shadows together.

use std::iter::Zip;
use std::marker::PhantomData;
use std::{array, vec};

use super::{Flat, Inert, IntoIteratorMutRule, Mode, Zeros};
use crate::Differentiable;
use crate::types::{FlatRange, Moved, Shadow, Single, single};

/// The shadow of a `C` that can be iterated.
#[diagnostic::on_unimplemented(
    message = "iterating over `{C}` has no derivative rule",
    note = "for a type of your own, add `#[differentiable]` to its `impl Iterator` or its \
            `impl IntoIterator`"
)]
pub trait IntoPairs<M, C: IntoIterator> {
    /// The shadow of an item.
    type Item;
    /// An iterator over the items and their shadows.
    type Pairs: Iterator<Item = (C::Item, Self::Item)>;
    /// Makes it.
    fn pairs(self, values: C) -> Self::Pairs;
}

/// Not the shadow of a container, which keeps the impls for `&mut` apart.
pub trait Cursor {}
impl Cursor for Carried {}
impl<D: Cursor> Cursor for &mut D {}

/// The shadow of an iterator `I`.
pub trait IterShadow<M, I: Iterator>: IntoPairs<M, I> + Cursor {
    /// Advances both.
    fn next_pair(&mut self, iter: &mut I) -> Option<(I::Item, Self::Item)>;
}

/// The shadow of an iterator that also runs backwards.
pub trait BackShadow<M, I: Iterator>: IterShadow<M, I> {
    /// Advances both, from the back.
    fn next_pair_back(&mut self, iter: &mut I) -> Option<(I::Item, Self::Item)>;
}

/// The items of `values`, with their shadows.
#[inline(always)]
pub fn pairs<M, C: IntoIterator, D: IntoPairs<M, C>>((values, shadow): (C, D)) -> D::Pairs {
    shadow.pairs(values)
}

/// An iterator over active values. It holds the shadows too, and yields the values alone, so it
/// meets the bounds in the user's code.
#[derive(Clone)]
pub struct Paired<P>(pub P);

/// The shadow of a [`Paired`].
#[derive(Clone, Copy)]
pub struct Carried;

/// Wraps an iterator over pairs.
#[inline(always)]
pub fn paired<P>(pairs: P) -> (Paired<P>, Carried) {
    (Paired(pairs), Carried)
}

impl<T, D, P: Iterator<Item = (T, D)>> Iterator for Paired<P> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        super::any_items::answer(|| self.0.next())
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T, D, P: DoubleEndedIterator<Item = (T, D)>> DoubleEndedIterator for Paired<P> {
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back().map(|pair| pair.0)
    }
}

impl<T, D, P: ExactSizeIterator<Item = (T, D)>> ExactSizeIterator for Paired<P> {}

impl<M, T, D, P: Iterator<Item = (T, D)>> IntoPairs<M, Paired<P>> for Carried {
    type Item = D;
    type Pairs = P;
    #[inline(always)]
    fn pairs(self, values: Paired<P>) -> P {
        values.0
    }
}

impl<M, T, D, P: Iterator<Item = (T, D)>> IterShadow<M, Paired<P>> for Carried {
    #[inline(always)]
    fn next_pair(&mut self, iter: &mut Paired<P>) -> Option<(T, D)> {
        iter.0.next()
    }
}

impl<M, T, D, P: DoubleEndedIterator<Item = (T, D)>> BackShadow<M, Paired<P>> for Carried {
    #[inline(always)]
    fn next_pair_back(&mut self, iter: &mut Paired<P>) -> Option<(T, D)> {
        iter.0.next_back()
    }
}

/// An iterator and its shadow, as an iterator over pairs.
pub struct Both<M, I, D>(I, D, PhantomData<M>);

impl<M, I, D> Both<M, I, D> {
    /// Joins the two.
    #[inline(always)]
    pub fn new(iter: I, shadow: D) -> Self {
        Self(iter, shadow, PhantomData)
    }
}

impl<M, I: Clone, D: Clone> Clone for Both<M, I, D> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone(), self.1.clone())
    }
}

impl<M, I: Iterator, D: IterShadow<M, I>> Iterator for Both<M, I, D> {
    type Item = (I::Item, D::Item);
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.1.next_pair(&mut self.0)
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<M, I: Iterator, D: BackShadow<M, I>> DoubleEndedIterator for Both<M, I, D> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.1.next_pair_back(&mut self.0)
    }
}

impl<M, I: ExactSizeIterator, D: IterShadow<M, I>> ExactSizeIterator for Both<M, I, D> {}

impl<'a, M, C, D: Cursor> IntoPairs<M, &'a mut C> for &mut D
where
    &'a mut C: IntoIteratorMutRule<M, Self>,
{
    type Item = <&'a mut C as IntoIteratorMutRule<M, Self>>::Shadow;
    type Pairs = <&'a mut C as IntoIteratorMutRule<M, Self>>::Pairs;
    #[inline(always)]
    fn pairs(self, values: &'a mut C) -> Self::Pairs {
        values.into_pairs(self)
    }
}

// A body whose result is a `Box<dyn Iterator>` makes this pair.
impl<M, I: Iterator, D: IterShadow<M, I>> IntoPairs<M, Box<I>> for Box<D> {
    type Item = D::Item;
    type Pairs = D::Pairs;
    fn pairs(self, iter: Box<I>) -> D::Pairs {
        (*self).pairs(*iter)
    }
}

impl<M, I: Iterator, D: IterShadow<M, I>> IterShadow<M, &mut I> for &mut D {
    #[inline(always)]
    fn next_pair(&mut self, iter: &mut &mut I) -> Option<(I::Item, D::Item)> {
        D::next_pair(self, iter)
    }
}

impl<M, I: Iterator, D: BackShadow<M, I>> BackShadow<M, &mut I> for &mut D {
    #[inline(always)]
    fn next_pair_back(&mut self, iter: &mut &mut I) -> Option<(I::Item, D::Item)> {
        D::next_pair_back(self, iter)
    }
}

/// The shadow of a constant iterator, whose items have zero shadows.
#[derive(Clone, Copy)]
pub struct ZeroItems;

macro_rules! constant {
    ($(
        [$($generics:tt)*] $type:ty, [$($bound:tt)*], $item:ty, |$value:pat_param| $lift:expr;
    )*) => {$(
        impl<$($generics)*> Cursor for $type {}

        impl<M: Mode, T: $($bound)*, C: IntoIterator<Item = T>, $($generics)*> IntoPairs<M, C>
            for $type
        {
            type Item = $item;
            type Pairs = Both<M, C::IntoIter, Self>;
            #[inline(always)]
            fn pairs(self, values: C) -> Self::Pairs {
                Both::new(values.into_iter(), self)
            }
        }

        impl<M: Mode, T: $($bound)*, I: Iterator<Item = T>, $($generics)*> IterShadow<M, I>
            for $type
        {
            #[inline(always)]
            fn next_pair(&mut self, iter: &mut I) -> Option<(T, $item)> {
                let item = iter.next()?;
                let $value = &item;
                let shadow = $lift;
                Some((item, shadow))
            }
        }

        impl<M: Mode, T: $($bound)*, I: DoubleEndedIterator<Item = T>, $($generics)*>
            BackShadow<M, I> for $type
        {
            #[inline(always)]
            fn next_pair_back(&mut self, iter: &mut I) -> Option<(T, $item)> {
                IterShadow::<M, _>::next_pair(self, &mut iter.rev())
            }
        }
    )*};
}
constant! {
    [] ZeroItems, [Differentiable], Shadow<T, M>, |item| item.__shadow(&mut Zeros);
    [] Flat, [Differentiable], Shadow<T, M>, |item| item.__shadow(&mut Zeros);
    [] &Flat, [Differentiable], Shadow<T, M>, |item| item.__shadow(&mut Zeros);
    [] FlatRange, [Differentiable], Shadow<T, M>, |item| item.__shadow(&mut Zeros);
    [U: ?Sized] Inert<U>, [], Inert<T>, |_| Inert::NEW;
    [U: ?Sized] &Inert<U>, [], Inert<T>, |_| Inert::NEW;
}

macro_rules! containers {
    ($($([$($generics:tt)*])? for $values:ty, $shadow:ty;)*) => {$(
        impl<'a, 'b, M, T, D, $($($generics)*)?> IntoPairs<M, $values> for $shadow {
            type Item = <$shadow as IntoIterator>::Item;
            type Pairs = Zip<<$values as IntoIterator>::IntoIter, <Self as IntoIterator>::IntoIter>;
            #[inline(always)]
            fn pairs(self, values: $values) -> Self::Pairs {
                std::iter::zip(values, self)
            }
        }
    )*};
}
containers! {
    for &'a [T], &'b [D];
    for &'a mut [T], &'b mut [D];
    for &'a Vec<T>, &'b Vec<D>;
    for &'a mut Vec<T>, &'b mut Vec<D>;
    [const N: usize] for &'a [T; N], &'b [D; N];
    [const N: usize] for &'a mut [T; N], &'b mut [D; N];
    for &'a Box<[T]>, &'b Box<[D]>;
    for &'a mut Box<[T]>, &'b mut Box<[D]>;
    for &'a Option<T>, &'b Option<D>;
    for &'a mut Option<T>, &'b mut Option<D>;
}

macro_rules! owners {
    ($([$($generics:tt)*] $values:ty, $shadow:ty => $Values:ty, $Shadows:ty;)*) => {$(
        impl<M, T, D, $($generics)*> IntoPairs<M, $values> for $shadow {
            type Item = D;
            type Pairs = Zip<Moved<$Values>, $Shadows>;
            #[inline(always)]
            fn pairs(self, values: $values) -> Self::Pairs {
                Moved(IntoIterator::into_iter(values)).zip(self)
            }
        }
    )*};
}
owners! {
    [] Vec<T>, Vec<D> => vec::IntoIter<T>, vec::IntoIter<D>;
    [] Box<[T]>, Box<[D]> => vec::IntoIter<T>, vec::IntoIter<D>;
    [const N: usize] [T; N], [D; N] => array::IntoIter<T, N>, array::IntoIter<D, N>;
}

macro_rules! singles {
    ($([$($generics:tt)*] $values:ty, $shadow:ty => $D:ty;)*) => {$(
        impl<'a, 'b, M, T, D, $($generics)*> IntoPairs<M, $values> for $shadow {
            type Item = $D;
            type Pairs = Single<(<$values as IntoIterator>::Item, $D)>;
            #[inline(always)]
            fn pairs(self, values: $values) -> Self::Pairs {
                single(std::iter::zip(values, self).next())
            }
        }
    )*};
}
singles! {
    [] Option<T>, Option<D> => D;
    [E, F] Result<T, E>, Result<D, F> => D;
    [E, F] &'a Result<T, E>, &'b Result<D, F> => &'b D;
    [E, F] &'a mut Result<T, E>, &'b mut Result<D, F> => &'b mut D;
}

/// `#[differentiable]` on `impl Iterator`, for the shadow `D`.
#[diagnostic::on_unimplemented(
    message = "iterating over `{Self}` has no derivative rule",
    note = "add `#[differentiable]` to its `impl Iterator`"
)]
pub trait IteratorRule<M, D>: Iterator {
    /// The shadow of an item.
    type Shadow;
    /// Advances the iterator and its shadow.
    fn next_pair(&mut self, shadow: &mut D) -> Option<(Self::Item, Self::Shadow)>;
}
