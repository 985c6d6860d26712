//! A `Map` whose function has a type that can be named, so that it is `Clone` if the closure is.

use ad_core::__private::Flat;

use crate::pair::{Maybe, Plain, Unit, borrowed, joined};

/// Applies `S` to each item of `P`.
#[derive(Clone)]
pub struct Mapped<P, S>(pub(super) P, pub(super) S);

/// A way to call the shadow of a closure on an item.
pub trait Apply<X> {
    type Output;
    fn apply(&mut self, item: X) -> Self::Output;
}

macro_rules! ways {
    ($(
        $(#[$doc:meta])*
        $Way:ident<$($T:ident),*>: $Input:ty => $Result:ty, $Output:ty,
        |$f:ident, $item:ident| $body:expr;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $Way<F>(pub(super) F);

        impl<T, D, $($T,)* F: FnMut(($Input,)) -> $Result> Apply<(T, D)> for $Way<F> {
            type Output = $Output;
            #[inline]
            fn apply(&mut self, $item: (T, D)) -> $Output {
                let $f = &mut self.0;
                $body
            }
        }
    )*};
}
ways! {
    /// For `map`.
    Call<Y>: (T, D) => Y, Y, |f, item| f((item,));
    /// For `filter_map`.
    Choose<U, E>: (T, D) => Maybe<U, E>, Option<(U, E)>, |f, item| joined(f((item,)));
    /// For `filter`.
    Keep<>: (&T, &D) => Plain<bool>, Option<(T, D)>, |f, item| {
        let (keep, Flat) = f((borrowed(&item),));
        keep.then_some(item)
    };
    /// For `inspect`.
    Look<>: (&T, &D) => Unit, (T, D), |f, item| {
        f((borrowed(&item),));
        item
    };
}

impl<P: Iterator, S: Apply<P::Item>> Iterator for Mapped<P, S> {
    type Item = S::Output;
    #[inline]
    fn next(&mut self) -> Option<S::Output> {
        self.0.next().map(|item| self.1.apply(item))
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
    #[inline]
    fn fold<B, F: FnMut(B, S::Output) -> B>(mut self, init: B, mut f: F) -> B {
        self.0.fold(init, |total, item| f(total, self.1.apply(item)))
    }
}

impl<P: DoubleEndedIterator, S: Apply<P::Item>> DoubleEndedIterator for Mapped<P, S> {
    #[inline]
    fn next_back(&mut self) -> Option<S::Output> {
        self.0.next_back().map(|item| self.1.apply(item))
    }
    #[inline]
    fn rfold<B, F: FnMut(B, S::Output) -> B>(mut self, init: B, mut f: F) -> B {
        self.0.rfold(init, |total, item| f(total, self.1.apply(item)))
    }
}

impl<P: ExactSizeIterator, S: Apply<P::Item>> ExactSizeIterator for Mapped<P, S> {}
