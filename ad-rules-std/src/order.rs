//! The methods of slices that sort, select, search or group.
//!
//! Sorting is done on indices, so that the closure can be given each entry's shadow.

use std::cmp::Ordering;
use std::{iter, ptr};

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::Items;
use crate::pair::{Either, Plain, Unit, split_result};

/// Moves the entries into the order that `arrange` gives their indices.
fn reorder<T, D>(
    values: &mut [T],
    shadows: &mut [D],
    arrange: impl FnOnce(&mut [usize], &[T], &[D]),
) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    arrange(&mut order, values, shadows);
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start {
                break;
            }
            values.swap(place, source);
            shadows.swap(place, source);
            place = source;
        }
    }
}

/// The index at which `part` starts in `values`. Entries with no size are all alike.
#[inline]
fn offset<T>(values: &[T], part: *const T) -> usize {
    (part.addr() - values.as_ptr().addr()).checked_div(size_of::<T>()).unwrap_or(0)
}

/// An entry of a slice, with its shadow.
#[inline]
pub(crate) fn entry<'a, 'b, T, D>(
    (values, shadows): (&[T], &'b [D]),
    value: &'a T,
) -> (&'a T, &'b D) {
    (value, &shadows[offset(values, ptr::from_ref(value))])
}

/// A part of a slice, with its shadow.
#[inline]
pub(crate) fn part<'a, 'b, T, D>(
    (values, shadows): (&[T], &'b [D]),
    part: &'a [T],
) -> (&'a [T], &'b [D]) {
    (part, &shadows[offset(values, part.as_ptr())..][..part.len()])
}

type Around<'a, T> = (&'a mut [T], &'a mut T, &'a mut [T]);

fn around<T>(entries: &mut [T], index: usize) -> Around<'_, T> {
    let (before, rest) = entries.split_at_mut(index);
    let (middle, after) = rest.split_first_mut().expect("the index is that of an entry");
    (before, middle, after)
}

pub(crate) fn found(result: Result<usize, usize>) -> Either<usize, Flat, usize, Flat> {
    split_result(result.map(|i| (i, Flat)).map_err(|i| (i, Flat)))
}

macro_rules! sorts {
    ($($name:ident $by:ident $($by_key:ident)*;)*) => {$(
        #[rules]
        impl<T, D> Table<[T], [D]> {
            fn $name((values, shadows): (&mut [T], &mut [D])) -> Unit
            where
                T: Ord,
            {
                (reorder(values, shadows, |order, v, _| order.$by(|&i, &j| v[i].cmp(&v[j]))), ())
            }

            fn $by(
                (values, shadows): (&mut [T], &mut [D]),
                (_, mut f): (
                    impl FnMut(&T, &T) -> Ordering,
                    impl FnMut(((&T, &D), (&T, &D))) -> Plain<Ordering>,
                ),
            ) -> Unit {
                reorder(values, shadows, |order, v, d| {
                    order.$by(|&i, &j| f(((&v[i], &d[i]), (&v[j], &d[j]))).0);
                });
                ((), ())
            }

            $(fn $by_key<K: Ord, DK>(
                (values, shadows): (&mut [T], &mut [D]),
                (_, mut f): (impl FnMut(&T) -> K, impl FnMut(((&T, &D),)) -> (K, DK)),
            ) -> Unit {
                reorder(values, shadows, |order, v, d| order.$by_key(|&i| f(((&v[i], &d[i]),)).0));
                ((), ())
            })*
        }
    )*};
}
sorts! {
    sort sort_by sort_by_key sort_by_cached_key;
    sort_unstable sort_unstable_by sort_unstable_by_key;
}

#[rules]
impl<T, D> Table<[T], [D]> {
    fn select_nth_unstable<'a, 'b>(
        (values, shadows): (&'a mut [T], &'b mut [D]),
        (index, _): Plain<usize>,
    ) -> (Around<'a, T>, Around<'b, D>)
    where
        T: Ord,
    {
        reorder(values, shadows, |order, v, _| {
            order.select_nth_unstable_by_key(index, |&i| &v[i]);
        });
        (around(values, index), around(shadows, index))
    }

    fn select_nth_unstable_by<'a, 'b>(
        (values, shadows): (&'a mut [T], &'b mut [D]),
        (index, _): Plain<usize>,
        (_, mut f): (
            impl FnMut(&T, &T) -> Ordering,
            impl FnMut(((&T, &D), (&T, &D))) -> Plain<Ordering>,
        ),
    ) -> (Around<'a, T>, Around<'b, D>) {
        reorder(values, shadows, |order, v, d| {
            order.select_nth_unstable_by(index, |&i, &j| f(((&v[i], &d[i]), (&v[j], &d[j]))).0);
        });
        (around(values, index), around(shadows, index))
    }

    fn select_nth_unstable_by_key<'a, 'b, K: Ord, DK>(
        (values, shadows): (&'a mut [T], &'b mut [D]),
        (index, _): Plain<usize>,
        (_, mut f): (impl FnMut(&T) -> K, impl FnMut(((&T, &D),)) -> (K, DK)),
    ) -> (Around<'a, T>, Around<'b, D>) {
        reorder(values, shadows, |order, v, d| {
            order.select_nth_unstable_by_key(index, |&i| f(((&v[i], &d[i]),)).0);
        });
        (around(values, index), around(shadows, index))
    }

    fn binary_search_by<'a, 'b>(
        slice: (&'a [T], &'b [D]),
        (_, mut f): (
            impl FnMut(&'a T) -> Ordering,
            impl FnMut(((&'a T, &'b D),)) -> Plain<Ordering>,
        ),
    ) -> Either<usize, Flat, usize, Flat> {
        found(slice.0.binary_search_by(|value| f((entry(slice, value),)).0))
    }

    fn binary_search_by_key<'a, 'b, K: Ord, DK>(
        slice: (&'a [T], &'b [D]),
        (key, _): (&K, impl Sized),
        (_, mut f): (impl FnMut(&'a T) -> K, impl FnMut(((&'a T, &'b D),)) -> (K, DK)),
    ) -> Either<usize, Flat, usize, Flat> {
        found(slice.0.binary_search_by_key(key, |value| f((entry(slice, value),)).0))
    }

    fn partition_point(
        slice: (&[T], &[D]),
        (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &D),)) -> Plain<bool>),
    ) -> Plain<usize> {
        (slice.0.partition_point(|value| f((entry(slice, value),)).0), Flat)
    }

    fn is_sorted_by<'a, 'b>(
        slice: (&'a [T], &'b [D]),
        (_, mut f): (
            impl FnMut(&'a T, &'a T) -> bool,
            impl FnMut(((&'a T, &'b D), (&'a T, &'b D))) -> Plain<bool>,
        ),
    ) -> Plain<bool> {
        (slice.0.is_sorted_by(|a, b| f((entry(slice, a), entry(slice, b))).0), Flat)
    }

    fn is_sorted_by_key<'a, 'b, K: PartialOrd, DK>(
        slice: (&'a [T], &'b [D]),
        (_, mut f): (impl FnMut(&'a T) -> K, impl FnMut(((&'a T, &'b D),)) -> (K, DK)),
    ) -> Plain<bool> {
        (slice.0.is_sorted_by_key(|value| f((entry(slice, value),)).0), Flat)
    }

    fn chunk_by_mut<'a, 'b>(
        (mut values, mut shadows): (&'a mut [T], &'b mut [D]),
        (_, mut f): (impl FnMut(&T, &T) -> bool, impl FnMut(((&T, &D), (&T, &D))) -> Plain<bool>),
    ) -> Items<impl Iterator<Item = (&'a mut [T], &'b mut [D])>> {
        paired(iter::from_fn(move || {
            let slice = (&*values, &*shadows);
            let len = values.chunk_by(|a, b| f((entry(slice, a), entry(slice, b))).0).next()?.len();
            values.split_off_mut(..len).zip(shadows.split_off_mut(..len))
        }))
    }

    fn chunk_by<'a, 'b>(
        slice: (&'a [T], &'b [D]),
        (_, mut f): (impl FnMut(&T, &T) -> bool, impl FnMut(((&T, &D), (&T, &D))) -> Plain<bool>),
    ) -> Items<impl DoubleEndedIterator<Item = (&'a [T], &'b [D])>> {
        let chunks = slice.0.chunk_by(move |a, b| f((entry(slice, a), entry(slice, b))).0);
        paired(chunks.map(move |chunk| part(slice, chunk)))
    }
}
