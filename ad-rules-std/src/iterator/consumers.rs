//! The methods of `Iterator` that search, fold or advance.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Maybe, Plain, Unit, borrowed, joined, plain_option};

#[rules]
impl<T, E, I: Iterator<Item = T>, D: IterShadow<M, I, Item = E>> Table<I, D> {
    fn next((iter, d): (&mut I, &mut D)) -> Maybe<T, E> {
        d.next_pair(iter).unzip()
    }

    fn nth(items: (&mut I, &mut D), (n, _): Plain<usize>) -> Maybe<T, E> {
        pairs::<M, _, _>(items).nth(n).unzip()
    }

    fn last(items: (I, D)) -> Maybe<T, E> {
        pairs::<M, _, _>(items).last().unzip()
    }

    fn count(items: (I, D)) -> Plain<usize> {
        (pairs::<M, _, _>(items).count(), Flat)
    }

    fn for_each(items: (I, D), (_, mut f): (impl FnMut(T), impl FnMut(((T, E),)) -> Unit)) -> Unit {
        (pairs::<M, _, _>(items).for_each(|item| f((item,)).0), ())
    }

    fn fold<B, DB>(
        items: (I, D),
        init: (B, DB),
        (_, mut f): (impl FnMut(B, T) -> B, impl FnMut(((B, DB), (T, E))) -> (B, DB)),
    ) -> (B, DB) {
        pairs::<M, _, _>(items).fold(init, |total, item| f((total, item)))
    }

    fn reduce(
        items: (I, D),
        (_, mut f): (impl FnMut(T, T) -> T, impl FnMut(((T, E), (T, E))) -> (T, E)),
    ) -> Maybe<T, E> {
        pairs::<M, _, _>(items).reduce(|total, item| f((total, item))).unzip()
    }

    fn try_fold<B, DB, R: Attempt<DR, Output = (B, DB)>, DR>(
        items: (&mut I, &mut D),
        init: (B, DB),
        (_, mut f): (impl FnMut(B, T) -> R, impl FnMut(((B, DB), (T, E))) -> (R, DR)),
    ) -> (R, DR) {
        let step = |total, item| R::check(f((total, item)));
        pairs::<M, _, _>(items).try_fold(init, step).map_or_else(|failure| failure, R::succeed)
    }

    fn try_for_each<R: Attempt<DR, Output = Unit>, DR>(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(T) -> R, impl FnMut(((T, E),)) -> (R, DR)),
    ) -> (R, DR) {
        let step = |_, item| R::check(f((item,)));
        pairs::<M, _, _>(items).try_fold(((), ()), step).map_or_else(|failure| failure, R::succeed)
    }

    fn all(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(T) -> bool, impl FnMut(((T, E),)) -> Plain<bool>),
    ) -> Plain<bool> {
        (pairs::<M, _, _>(items).all(|item| f((item,)).0), Flat)
    }

    fn any(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(T) -> bool, impl FnMut(((T, E),)) -> Plain<bool>),
    ) -> Plain<bool> {
        (pairs::<M, _, _>(items).any(|item| f((item,)).0), Flat)
    }

    fn position(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(T) -> bool, impl FnMut(((T, E),)) -> Plain<bool>),
    ) -> Maybe<usize, Flat> {
        plain_option(pairs::<M, _, _>(items).position(|item| f((item,)).0))
    }

    fn find(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &E),)) -> Plain<bool>),
    ) -> Maybe<T, E> {
        pairs::<M, _, _>(items).find(|item| f((borrowed(item),)).0).unzip()
    }

    fn find_map<U, DU>(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(T) -> Option<U>, impl FnMut(((T, E),)) -> Maybe<U, DU>),
    ) -> Maybe<U, DU> {
        pairs::<M, _, _>(items).find_map(|item| joined(f((item,)))).unzip()
    }

    fn is_sorted_by(
        items: (I, D),
        (_, mut f): (impl FnMut(&T, &T) -> bool, impl FnMut(((&T, &E), (&T, &E))) -> Plain<bool>),
    ) -> Plain<bool> {
        (pairs::<M, _, _>(items).is_sorted_by(|a, b| f((borrowed(a), borrowed(b))).0), Flat)
    }

    fn is_sorted_by_key<K: PartialOrd, DK>(
        items: (I, D),
        (_, mut f): (impl FnMut(T) -> K, impl FnMut(((T, E),)) -> (K, DK)),
    ) -> Plain<bool> {
        (pairs::<M, _, _>(items).is_sorted_by_key(|item| f((item,)).0), Flat)
    }
}

#[rules]
impl<T, E, I: DoubleEndedIterator<Item = T>, D: BackShadow<M, I, Item = E>> Table<I, D> {
    fn next_back((iter, d): (&mut I, &mut D)) -> Maybe<T, E> {
        d.next_pair_back(iter).unzip()
    }

    fn nth_back(items: (&mut I, &mut D), (n, _): Plain<usize>) -> Maybe<T, E> {
        pairs::<M, _, _>(items).nth_back(n).unzip()
    }

    fn rfold<B, DB>(
        (iter, d): (I, D),
        init: (B, DB),
        (_, mut f): (impl FnMut(B, T) -> B, impl FnMut(((B, DB), (T, E))) -> (B, DB)),
    ) -> (B, DB) {
        Both::<M, _, _>::new(iter, d).rfold(init, |total, item| f((total, item)))
    }

    fn try_rfold<B, DB, R: Attempt<DR, Output = (B, DB)>, DR>(
        items: (&mut I, &mut D),
        init: (B, DB),
        (_, mut f): (impl FnMut(B, T) -> R, impl FnMut(((B, DB), (T, E))) -> (R, DR)),
    ) -> (R, DR) {
        let step = |total, item| R::check(f((total, item)));
        pairs::<M, _, _>(items).try_rfold(init, step).map_or_else(|failure| failure, R::succeed)
    }

    fn rfind(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &E),)) -> Plain<bool>),
    ) -> Maybe<T, E> {
        pairs::<M, _, _>(items).rfind(|item| f((borrowed(item),)).0).unzip()
    }

    fn rposition(
        items: (&mut I, &mut D),
        (_, mut f): (impl FnMut(T) -> bool, impl FnMut(((T, E),)) -> Plain<bool>),
    ) -> Maybe<usize, Flat>
    where
        I: ExactSizeIterator,
    {
        plain_option(pairs::<M, _, _>(items).rposition(|item| f((item,)).0))
    }
}

#[rules]
impl<T: Differentiable, I: Iterator<Item = T>, D: IterShadow<M, I, Item = Shadow<T, M>>>
    Table<I, D>
{
    fn sum<S: FoldRule<false, T, M>>(items: (I, D)) -> Pair<S, M> {
        S::general(pairs::<M, _, _>(items))
    }

    fn product<S: FoldRule<true, T, M>>(items: (I, D)) -> Pair<S, M> {
        S::general(pairs::<M, _, _>(items))
    }
}

macro_rules! extremes {
    ($($name:ident $by:ident $by_key:ident;)*) => {$(
        #[rules]
        impl<T, E, I: Iterator<Item = T>, D: IterShadow<M, I, Item = E>> Table<I, D> {
            fn $name(items: (I, D)) -> Maybe<T, E>
            where
                T: Ord,
            {
                pairs::<M, _, _>(items).$by(|a, b| a.0.cmp(&b.0)).unzip()
            }

            fn $by(
                items: (I, D),
                (_, mut f): (
                    impl FnMut(&T, &T) -> Ordering,
                    impl FnMut(((&T, &E), (&T, &E))) -> Plain<Ordering>,
                ),
            ) -> Maybe<T, E> {
                pairs::<M, _, _>(items).$by(|a, b| f((borrowed(a), borrowed(b))).0).unzip()
            }

            fn $by_key<K: Ord, DK>(
                items: (I, D),
                (_, mut f): (impl FnMut(&T) -> K, impl FnMut(((&T, &E),)) -> (K, DK)),
            ) -> Maybe<T, E> {
                pairs::<M, _, _>(items).$by_key(|item| f((borrowed(item),)).0).unzip()
            }
        }
    )*};
}
extremes! {
    min min_by min_by_key;
    max max_by max_by_key;
}

/// An `Option`, a `Result` or a `ControlFlow` with the shadow `D`. It stands for std's unstable
/// `Try`.
pub trait Attempt<D>: Sized {
    /// The pair that a success holds.
    type Output;
    /// That pair, or the failure unchanged.
    fn check(pair: (Self, D)) -> Result<Self::Output, (Self, D)>;
    fn succeed(output: Self::Output) -> (Self, D);
}

impl<T, D> Attempt<Option<D>> for Option<T> {
    type Output = (T, D);
    #[inline]
    fn check(pair: Maybe<T, D>) -> Result<(T, D), Maybe<T, D>> {
        joined(pair).ok_or((None, None))
    }
    #[inline]
    fn succeed(output: (T, D)) -> Maybe<T, D> {
        Some(output).unzip()
    }
}

impl<T, D, E, F> Attempt<Result<D, F>> for Result<T, E> {
    type Output = (T, D);
    #[inline]
    fn check(pair: (Self, Result<D, F>)) -> Result<(T, D), (Self, Result<D, F>)> {
        pair.branch().map_err(|(error, shadow)| (Err(error), Err(shadow)))
    }
    #[inline]
    fn succeed((value, shadow): (T, D)) -> (Self, Result<D, F>) {
        (Ok(value), Ok(shadow))
    }
}

impl<B, E, C, D> Attempt<ControlFlow<E, D>> for ControlFlow<B, C> {
    type Output = (C, D);
    #[inline]
    fn check(pair: (Self, ControlFlow<E, D>)) -> Result<(C, D), (Self, ControlFlow<E, D>)> {
        match pair {
            (Self::Continue(value), ControlFlow::Continue(shadow)) => Ok((value, shadow)),
            pair => Err(pair),
        }
    }
    #[inline]
    fn succeed((value, shadow): (C, D)) -> (Self, ControlFlow<E, D>) {
        (Self::Continue(value), ControlFlow::Continue(shadow))
    }
}

// A plain call could not tell what a type parameter's shadow carries.
#[rules]
impl<I: ExactSizeIterator, D: IterShadow<M, I>> Table<I, D> {
    fn len((iter, _): (&I, &D)) -> Plain<usize> {
        (iter.len(), Flat)
    }
    #[forward]
    fn len(iter: &I) -> (usize, Nothing) {
        (iter.len(), Nothing)
    }
}

#[rules]
impl<I: Iterator, D: IterShadow<M, I>> Table<I, D> {
    fn size_hint((iter, _): (&I, &D)) -> Pair<(usize, Option<usize>), M> {
        constant::<_, M>(iter.size_hint())
    }
}
