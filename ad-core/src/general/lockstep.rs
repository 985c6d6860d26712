//! A `Zip` whose halves can be reached, for the iterators that have methods of their own.

use std::slice::{ChunksExact, ChunksExactMut, RChunksExact, RChunksExactMut};

use super::Paired;

/// An iterator over values, and one of the same length over their shadows.
#[derive(Clone)]
pub struct Lockstep<A, B>(pub A, pub B);

impl<A: Iterator, B: Iterator> Iterator for Lockstep<A, B> {
    type Item = (A::Item, B::Item);
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().zip(self.1.next())
    }
    #[inline(always)]
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.0.nth(n).zip(self.1.nth(n))
    }
    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<A: DoubleEndedIterator, B: DoubleEndedIterator> DoubleEndedIterator for Lockstep<A, B> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().zip(self.1.next_back())
    }
}

impl<A: ExactSizeIterator, B: Iterator> ExactSizeIterator for Lockstep<A, B> {}

// The plain call that stands beside a rule needs these.
macro_rules! remainders {
    ($($Shared:ident $Unique:ident),*) => {$(
        impl<'a, T, B> Paired<Lockstep<$Shared<'a, T>, B>> {
            /// Std's method of this name.
            pub fn remainder(&self) -> &'a [T] {
                self.0.0.remainder()
            }
        }

        impl<'a, T, B> Paired<Lockstep<$Unique<'a, T>, B>> {
            /// Std's method of this name.
            pub fn into_remainder(self) -> &'a mut [T] {
                self.0.0.into_remainder()
            }
        }
    )*};
}
remainders!(ChunksExact ChunksExactMut, RChunksExact RChunksExactMut);
