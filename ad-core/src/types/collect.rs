//! The rules of `FromIterator` for std's types.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use super::{Heap, MapKey};
use crate::general::{Carrier, Flat, IsConstant};
use crate::rules::{Branch, CollectRule};

/// A collection for which `Default` and `Extend` give what `FromIterator` does.
#[diagnostic::on_unimplemented(
    message = "filling `{Self}` by `partition` or `unzip` has no derivative rule",
    note = "fill a `Vec`, and build the value from that"
)]
pub trait Grown {}

impl<T> Grown for Vec<T> {}
impl<T> Grown for VecDeque<T> {}
impl<A: Grown, B: Grown> Grown for (A, B) {}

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
        impl<$($generics)*> Grown for $type {}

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
        impl<K, T, $($S)?> Grown for $Map<K, T, $($S)?> {}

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
    BTreeMap, [], [];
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
    CA: CollectRule<M, A, DA> + Grown,
    CB: CollectRule<M, B, DB> + Grown,
{
    type Shadow = (CA::Shadow, CB::Shadow);
    fn collect(pairs: impl Iterator<Item = ((A, B), (DA, DB))>) -> (Self, Self::Shadow) {
        let (a, b): (Vec<_>, Vec<_>) = pairs.map(|((a, b), (da, db))| ((a, da), (b, db))).unzip();
        let ((a, da), (b, db)) = (CA::collect(a.into_iter()), CB::collect(b.into_iter()));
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
