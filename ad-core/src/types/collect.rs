//! The rules of `FromIterator` for std's types.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use super::{Heap, MapKey};
use crate::Differentiable;
use crate::general::{Carrier, Flat, IsConstant, Mode};
use crate::rules::{Branch, CollectRule};

/// The rule of `Default` and then `Extend<T>`, which is how `partition` and `unzip` collect.
#[diagnostic::on_unimplemented(
    message = "filling `{Self}` by `partition` or `unzip` has no derivative rule",
    note = "fill a `Vec`, and build the value from that"
)]
pub trait Grown<M, T, D>: Sized {
    /// The collection's shadow.
    type Shadow;
    /// Collects the items.
    fn grown(items: Vec<(T, D)>) -> (Self, Self::Shadow);
}

macro_rules! like_collect {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<M, U, D, $($generics)*> Grown<M, U, D> for $type
        where
            Self: CollectRule<M, U, D>,
        {
            type Shadow = <Self as CollectRule<M, U, D>>::Shadow;
            fn grown(items: Vec<(U, D)>) -> (Self, Self::Shadow) {
                Self::collect(items.into_iter())
            }
        }
    )*};
}
like_collect! {
    [] Vec<U>; [] VecDeque<U>; [] BTreeSet<U>; [S] HashSet<U, S>;
    [K, T] BTreeMap<K, T>; [K, T, S] HashMap<K, T, S>;
    [] (); [] String; [A, B] (A, B);
}

macro_rules! copies {
    ($($List:ident),*) => {$(
        impl<M: Mode, T: Differentiable<Shadow<M> = D> + Copy, D> Grown<M, &T, &D> for $List<T> {
            type Shadow = $List<D>;
            fn grown(items: Vec<(&T, &D)>) -> (Self, $List<D>) {
                items.into_iter().map(|(value, d)| (*value, value.__clone_shadow::<M>(d))).unzip()
            }
        }
    )*};
}
copies!(Vec, VecDeque);

macro_rules! sequences {
    ($($type:ty, $shadow:ty;)*) => {$(
        impl<M, T, D> CollectRule<M, T, D> for $type {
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
        impl<M, U, D, $($generics)*> CollectRule<M, U, D> for $type
        where
            Self: FromIterator<U>,
            D: Carrier<Class: IsConstant>,
        {
            type Shadow = $shadow;
            fn collect(pairs: impl Iterator<Item = (U, D)>) -> (Self, $shadow) {
                (pairs.map(|pair| pair.0).collect(), Default::default())
            }
        }
    )*};
}
constants! {
    [] (), ();
    [] String, Flat;
    [] std::path::PathBuf, Flat;
    [T] BTreeSet<T>, Flat;
    [T, S] HashSet<T, S>, Flat;
}

macro_rules! maps {
    ($($Map:ident, [$($Bound:ident)?], [$($S:ident)?];)*) => {$(
        impl<M, K: MapKey $(+ $Bound)?, T, DK, D, $($S)?> CollectRule<M, (K, T), (DK, D)>
            for $Map<K, T, $($S)?>
        where
            Self: FromIterator<(K, T)>,
        {
            type Shadow = $Map<K, D>;
            fn collect(pairs: impl Iterator<Item = ((K, T), (DK, D))>) -> (Self, Self::Shadow) {
                let mut shadows = $Map::new();
                let entries = pairs.map(|((key, value), (_, shadow))| {
                    shadows.insert(key.clone(), shadow);
                    (key, value)
                });
                (entries.collect(), shadows)
            }
        }
    )*};
}
maps! {
    BTreeMap, [Ord], [];
    HashMap, [Hash], [S];
}

impl<M, T: Ord, D: Carrier> CollectRule<M, T, D> for BinaryHeap<T> {
    type Shadow = Heap<D>;
    fn collect(pairs: impl Iterator<Item = (T, D)>) -> (Self, Heap<D>) {
        Heap::build(pairs.collect())
    }
}

impl<M, A, DA, B, DB, CA, CB> CollectRule<M, (A, B), (DA, DB)> for (CA, CB)
where
    CA: Grown<M, A, DA>,
    CB: Grown<M, B, DB>,
{
    type Shadow = (CA::Shadow, CB::Shadow);
    fn collect(pairs: impl Iterator<Item = ((A, B), (DA, DB))>) -> (Self, Self::Shadow) {
        let (a, b): (Vec<_>, Vec<_>) = pairs.map(|((a, b), (da, db))| ((a, da), (b, db))).unzip();
        let ((a, da), (b, db)) = (CA::grown(a), CB::grown(b));
        ((a, b), (da, db))
    }
}

impl<M, T, D, C: CollectRule<M, T, D>> CollectRule<M, Option<T>, Option<D>> for Option<C> {
    type Shadow = Option<C::Shadow>;
    fn collect(pairs: impl Iterator<Item = (Option<T>, Option<D>)>) -> (Self, Self::Shadow) {
        let mut whole = true;
        let items = pairs.map_while(|pair| pair.branch().map_err(|()| whole = false).ok());
        let all = C::collect(items.fuse());
        whole.then_some(all).unzip()
    }
}

impl<M, T, D, E, F, C> CollectRule<M, Result<T, E>, Result<D, F>> for Result<C, E>
where
    C: CollectRule<M, T, D>,
{
    type Shadow = Result<C::Shadow, F>;
    fn collect(pairs: impl Iterator<Item = (Result<T, E>, Result<D, F>)>) -> (Self, Self::Shadow) {
        let mut failure = None;
        let items =
            pairs.map_while(|pair| pair.branch().map_err(|error| failure = Some(error)).ok());
        let (all, shadow) = C::collect(items.fuse());
        failure.map_or((Ok(all), Ok(shadow)), |(error, shadow)| (Err(error), Err(shadow)))
    }
}
