//! Constant containers of a type with no tangent, whose methods may be given active closures.

use std::cmp::Ordering;

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Plain, unzip_array};

type Lent<'a, T> = (&'a T, &'a Inert<T>);

#[rules]
impl<T, const N: usize> Table<[T; N], Inert<[T; N]>> {
    fn map<U, E>(
        (values, _): ([T; N], Inert<[T; N]>),
        (_, mut f): (impl FnMut(T) -> U, impl FnMut(((T, Inert<T>),)) -> (U, E)),
    ) -> ([U; N], [E; N]) {
        unzip_array(values.map(|value| f(((value, Inert::NEW),))))
    }
}

#[rules]
impl<T, C: Entries<Entry = T> + ?Sized> Table<C, Inert<C>> {
    fn partition_point(
        (values, _): (&C, &Inert<C>),
        (_, mut f): (impl FnMut(&T) -> bool, impl FnMut((Lent<'_, T>,)) -> Plain<bool>),
    ) -> Plain<usize> {
        (values.entries().partition_point(|value| f(((value, &Inert::NEW),)).0), Flat)
    }

    fn binary_search_by(
        (values, _): (&C, &Inert<C>),
        (_, mut f): (impl FnMut(&T) -> Ordering, impl FnMut((Lent<'_, T>,)) -> Plain<Ordering>),
    ) -> Pair<Result<usize, usize>, M> {
        constant::<_, M>(values.entries().binary_search_by(|value| f(((value, &Inert::NEW),)).0))
    }
}

/// A sequence, or a reference to one.
pub trait Entries {
    type Entry;
    fn entries(&self) -> &[Self::Entry];
}

macro_rules! sequences {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<T, $($generics)*> Entries for $type {
            type Entry = T;
            fn entries(&self) -> &[T] {
                &self[..]
            }
        }
    )*};
}
sequences! {
    [] [T]; [] Vec<T>; [const N: usize] [T; N];
    [] &[T]; [] &Vec<T>; [const N: usize] &[T; N];
}
