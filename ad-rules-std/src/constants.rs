//! The methods of constants that need a rule: those given a closure or an iterator, which may
//! read active values.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Plain, Unit};

macro_rules! sets {
    ($([$($generics:tt)*] $Set:ty;)*) => {$(
        #[rules]
        impl<$($generics)*> Table<$Set, Flat> {
            fn retain(
                (set, _): (&mut $Set, &mut Flat),
                (_, mut f): (
                    impl FnMut(&T) -> bool,
                    impl FnMut(((&T, &Shadow<T, M>),)) -> Plain<bool>,
                ),
            ) -> Unit {
                (set.retain(|entry| f(((entry, &entry.__shadow::<M>(&mut Zeros)),)).0), ())
            }
        }
    )*};
}
sets! {
    [T: Differentiable + Ord] BTreeSet<T>;
    [T: Differentiable + Hash + Eq, S: BuildHasher] HashSet<T, S>;
}

#[rules]
impl Table<String, Flat> {
    fn retain(
        (text, _): (&mut String, &mut Flat),
        (_, mut f): (impl FnMut(char) -> bool, impl FnMut((Plain<char>,)) -> Plain<bool>),
    ) -> Unit {
        (text.retain(|letter| f(((letter, Flat),)).0), ())
    }
}

macro_rules! extend {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        #[rules]
        impl<$($generics)*> Table<$type, Flat> {
            fn extend<C: IntoIterator, D: IntoPairs<M, C, Item: Carrier<Class: IsConstant>>>(
                (collection, _): (&mut $type, &mut Flat),
                items: (C, D),
            ) -> Unit
            where
                $type: Extend<C::Item>,
            {
                (collection.extend(pairs::<M, _, _>(items).map(|item| item.0)), ())
            }
        }
    )*};
}
extend! {
    [T] BTreeSet<T>;
    [T, S] HashSet<T, S>;
    [] String;
}
