//! The methods of `Iterator` that fill a collection.

use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Plain, borrowed, cloned, transposed};

#[rules]
impl<T, E, I: Iterator<Item = T>, D: IterShadow<M, I, Item = E>> Table<I, D> {
    fn collect<C: CollectRule<M, T, E>>(items: (I, D)) -> (C, C::Shadow) {
        C::collect(pairs::<M, _, _>(items))
    }

    fn partition<C: Grown<M, T, E>, F: FnMut(&T) -> bool>(
        items: (I, D),
        (_, mut f): (F, impl FnMut(((&T, &E),)) -> Plain<bool>),
    ) -> ((C, C), (C::Shadow, C::Shadow)) {
        let (yes, no): (Vec<_>, _) =
            pairs::<M, _, _>(items).partition(|item| f((borrowed(item),)).0);
        transposed((C::grown(yes), C::grown(no)))
    }
}

// The shadows are the table's parameters, so that the rule takes the same turbofish as std's.
#[rules]
impl<DA, DB, I: Iterator, D: IterShadow<M, I, Item = (DA, DB)>> Table<I, D> {
    fn unzip<A, B, CA: Grown<M, A, DA>, CB: Grown<M, B, DB>>(
        items: (I, D),
    ) -> ((CA, CB), (CA::Shadow, CB::Shadow))
    where
        I: Iterator<Item = (A, B)>,
    {
        CollectRule::<M, _, _>::collect(pairs::<M, _, _>(items))
    }
}

macro_rules! from_iter {
    ($([$($generics:tt)*] $type:ty, $Item:ty;)*) => {$(
        #[rules]
        impl<$($generics)*> Table<$type, ()> {
            #[associated]
            fn from_iter<C: IntoIterator<Item = $Item>, D>(
                items: (C, impl IntoPairs<M, C, Item = D>),
            ) -> ($type, <$type as CollectRule<M, $Item, D>>::Shadow)
            where
                $type: CollectRule<M, $Item, D>,
            {
                CollectRule::<M, _, _>::collect(pairs::<M, _, _>(items))
            }
        }
    )*};
}
from_iter! {
    [T] VecDeque<T>, T;
    [T] BinaryHeap<T>, T;
    [K, T] BTreeMap<K, T>, (K, T);
    [K, T] HashMap<K, T>, (K, T);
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
