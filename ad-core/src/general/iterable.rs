//! Iteration over a user's type, through its `impl IntoIterator` or its `impl Iterator`.

use std::marker::PhantomData;

use super::{Both, IterShadow, IteratorRule};
use crate::Differentiable;
use crate::types::Originals;

macro_rules! rules {
    ($($(#[$doc:meta])* $Rule:ident;)*) => {$(
        $(#[$doc])*
        #[diagnostic::on_unimplemented(
            message = "iterating over `{Self}` has no derivative rule",
            note = "add `#[differentiable]` to its `impl Iterator` or its `impl IntoIterator`"
        )]
        pub trait $Rule<M, D>: IntoIterator {
            /// The shadow of an item.
            type Shadow;
            /// An iterator over the items and their shadows.
            type Pairs: Iterator<Item = (Self::Item, Self::Shadow)>;
            /// Makes it.
            fn into_pairs(self, shadow: D) -> Self::Pairs;
        }
    )*};
}
rules! {
    /// `#[differentiable]` on `impl IntoIterator`, for the shadow `D`.
    IntoIteratorRule;
    /// The same for a `&mut`, which may also be a borrow of any iterator.
    IntoIteratorMutRule;
}

#[diagnostic::do_not_recommend]
impl<M, D, I: Iterator + IteratorRule<M, D>> IntoIteratorRule<M, D> for I {
    type Shadow = I::Shadow;
    type Pairs = Stepped<M, I, D>;
    #[inline(always)]
    fn into_pairs(self, shadow: D) -> Self::Pairs {
        Stepped(self, shadow, PhantomData)
    }
}

#[diagnostic::do_not_recommend]
impl<'b, M, I: Iterator, D: IterShadow<M, I>> IntoIteratorMutRule<M, &'b mut D> for &mut I {
    type Shadow = D::Item;
    type Pairs = Both<M, Self, &'b mut D>;
    #[inline(always)]
    fn into_pairs(self, shadow: &'b mut D) -> Self::Pairs {
        Both::new(self, shadow)
    }
}

/// A user's iterator and its shadow, as an iterator over pairs.
pub struct Stepped<M, I, D>(I, D, PhantomData<M>);

impl<M, I: Differentiable + Clone, D: Clone> Clone for Stepped<M, I, D> {
    fn clone(&self) -> Self {
        let copy = self.0.clone();
        Originals::new([&self.0]).check([&copy]);
        Self(copy, self.1.clone(), PhantomData)
    }
}

impl<M, I: IteratorRule<M, D>, D> Iterator for Stepped<M, I, D> {
    type Item = (I::Item, I::Shadow);
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next_pair(&mut self.1)
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<M, I: IteratorRule<M, D> + ExactSizeIterator, D> ExactSizeIterator for Stepped<M, I, D> {}

/// The pairs of a user's `into_iter`, whose type cannot be named. They can do what the `I` that
/// the plain function returns can.
pub struct BoxedPairs<'a, I, P>(Box<dyn DoubleEndedIterator<Item = P> + 'a>, PhantomData<I>);

impl<I, P> Iterator for BoxedPairs<'_, I, P> {
    type Item = P;
    fn next(&mut self) -> Option<P> {
        self.0.next()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: DoubleEndedIterator, P> DoubleEndedIterator for BoxedPairs<'_, I, P> {
    fn next_back(&mut self) -> Option<P> {
        self.0.next_back()
    }
}

impl<I: ExactSizeIterator, P> ExactSizeIterator for BoxedPairs<'_, I, P> {}

/// Pairs that are about to be boxed. Method lookup finds out if they run backwards.
pub struct Boxing<P>(pub P);

impl<P: DoubleEndedIterator> Boxing<P> {
    /// They do.
    pub fn __boxed<'a, I>(self) -> BoxedPairs<'a, I, P::Item>
    where
        P: 'a,
    {
        BoxedPairs(Box::new(self.0), PhantomData)
    }
}

/// The method that is found if the inherent one is not.
pub trait BoxForwards<P: Iterator> {
    /// They do not.
    fn __boxed<'a, I>(self) -> BoxedPairs<'a, I, P::Item>
    where
        P: 'a;
}

impl<P: Iterator> BoxForwards<P> for Boxing<P> {
    fn __boxed<'a, I>(self) -> BoxedPairs<'a, I, P::Item>
    where
        P: 'a,
    {
        BoxedPairs(Box::new(Forwards(self.0)), PhantomData)
    }
}

struct Forwards<P>(P);

impl<P: Iterator> Iterator for Forwards<P> {
    type Item = P::Item;
    fn next(&mut self) -> Option<P::Item> {
        self.0.next()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<P: Iterator> DoubleEndedIterator for Forwards<P> {
    fn next_back(&mut self) -> Option<P::Item> {
        crate::evaluation::fail(
            "running this `into_iter` backwards has no derivative rule; collect its items first"
                .to_owned(),
        )
    }
}
