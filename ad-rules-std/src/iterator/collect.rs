//! The methods of `Iterator` that fill a collection.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Plain, borrowed, cloned, joined, joined_result, split_result, transposed};

#[rules]
impl<T, E, I: Iterator<Item = T>, D: IterShadow<M, I, Item = E>> Table<I, D> {
    fn collect<C: Collect<T, E>>(items: (I, D)) -> (C, C::Shadow) {
        C::collect(pairs::<M, _, _>(items))
    }

    fn partition<C: Collect<T, E>, F: FnMut(&T) -> bool>(
        items: (I, D),
        (_, mut f): (F, impl FnMut(((&T, &E),)) -> Plain<bool>),
    ) -> ((C, C), (C::Shadow, C::Shadow)) {
        let (yes, no): (Vec<_>, _) =
            pairs::<M, _, _>(items).partition(|item| f((borrowed(item),)).0);
        transposed((C::collect(yes.into_iter()), C::collect(no.into_iter())))
    }
}

// The shadows are the table's parameters, so that the rule takes the same turbofish as std's.
#[rules]
impl<DA, DB, I: Iterator, D: IterShadow<M, I, Item = (DA, DB)>> Table<I, D> {
    fn unzip<A, B, CA: Collect<A, DA>, CB: Collect<B, DB>>(
        items: (I, D),
    ) -> ((CA, CB), (CA::Shadow, CB::Shadow))
    where
        I: Iterator<Item = (A, B)>,
    {
        Collect::collect(pairs::<M, _, _>(items))
    }
}

/// The rule of `FromIterator<T>`, for items with the shadow `D`.
#[diagnostic::on_unimplemented(
    message = "collecting `{T}` into `{Self}` has no derivative rule",
    note = "collect into a `Vec`, and build the value from that"
)]
pub trait Collect<T, D>: Sized {
    type Shadow;
    fn collect(pairs: impl Iterator<Item = (T, D)>) -> (Self, Self::Shadow);
}

macro_rules! sequences {
    ($($type:ty, $shadow:ty;)*) => {$(
        impl<T, D> Collect<T, D> for $type {
            type Shadow = $shadow;
            #[inline]
            fn collect(pairs: impl Iterator<Item = (T, D)>) -> (Self, $shadow) {
                let (values, shadows): (Vec<T>, Vec<D>) = pairs.unzip();
                (values.into(), shadows.into())
            }
        }
    )*};
}
sequences! {
    Vec<T>, Vec<D>;
    VecDeque<T>, VecDeque<D>;
    Box<[T]>, Box<[D]>;
    Rc<[T]>, Rc<[D]>;
    Arc<[T]>, Arc<[D]>;
}

macro_rules! constants {
    ($([$($generics:tt)*] $type:ty, $shadow:ty;)*) => {$(
        impl<T, D, $($generics)*> Collect<T, D> for $type
        where
            Self: FromIterator<T>,
            D: Carrier<Class: IsConstant>,
        {
            type Shadow = $shadow;
            fn collect(pairs: impl Iterator<Item = (T, D)>) -> (Self, $shadow) {
                (pairs.map(|pair| pair.0).collect(), Default::default())
            }
        }
    )*};
}
constants! {
    [] (), ();
    [] String, Flat;
    [] BTreeSet<T>, Flat;
    [S] HashSet<T, S>, Flat;
}

impl<A, DA, B, DB, CA: Collect<A, DA>, CB: Collect<B, DB>> Collect<(A, B), (DA, DB)> for (CA, CB) {
    type Shadow = (CA::Shadow, CB::Shadow);
    fn collect(pairs: impl Iterator<Item = ((A, B), (DA, DB))>) -> (Self, Self::Shadow) {
        let (a, b): (Vec<_>, Vec<_>) = pairs.map(transposed).unzip();
        transposed((CA::collect(a.into_iter()), CB::collect(b.into_iter())))
    }
}

impl<T, D, C: Collect<T, D>> Collect<Option<T>, Option<D>> for Option<C> {
    type Shadow = Option<C::Shadow>;
    fn collect(pairs: impl Iterator<Item = (Option<T>, Option<D>)>) -> (Self, Self::Shadow) {
        let all: Option<Collected<C, _>> = pairs.map(joined).collect();
        all.map(|all| all.0).unzip()
    }
}

impl<T, D, E, F, C: Collect<T, D>> Collect<Result<T, E>, Result<D, F>> for Result<C, E> {
    type Shadow = Result<C::Shadow, F>;
    fn collect(pairs: impl Iterator<Item = (Result<T, E>, Result<D, F>)>) -> (Self, Self::Shadow) {
        let all: Result<Collected<C, _>, _> = pairs.map(joined_result).collect();
        split_result(all.map(|all| all.0))
    }
}

/// Lets std's own short-circuiting `collect` fill a collection and its shadow.
struct Collected<C, S>((C, S));

impl<T, D, C: Collect<T, D>> FromIterator<(T, D)> for Collected<C, C::Shadow> {
    fn from_iter<P: IntoIterator<Item = (T, D)>>(pairs: P) -> Self {
        Self(C::collect(pairs.into_iter()))
    }
}

/// An item that `extend` stores as a `T` with the shadow `D`: that pair, or a reference to it.
pub trait Stored<M, T, D> {
    fn stored(self) -> (T, D);
}

impl<M, T, D> Stored<M, T, D> for (T, D) {
    #[inline]
    fn stored(self) -> (T, D) {
        self
    }
}

impl<M: Mode, T: Differentiable<Shadow<M> = D> + Copy, D> Stored<M, T, D> for (&T, &D) {
    #[inline]
    fn stored(self) -> (T, D) {
        cloned::<M, T>(self)
    }
}
