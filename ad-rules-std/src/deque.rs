//! `VecDeque`.
//!
//! `as_slices` has no rule: a shadow need not wrap around where its value does, and cannot be
//! moved behind a `&`.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::collections::vec_deque::{Drain, Iter, IterMut};
use std::iter::Zip;
use std::ops::RangeBounds;

use ad_core::__private::*;
use ad_macros::rules;

use crate::growable::growable;
use crate::iterator::{Items, Stored};
use crate::order::found;
use crate::pair::*;

mirrored! { [T, D] VecDeque<T>, VecDeque<D>, [&]
    front() -> Option<&'a T>, Option<&'b D>;
    back() -> Option<&'a T>, Option<&'b D>;
    get(index: usize) -> Option<&'a T>, Option<&'b D>;
}
mirrored! { [T, D] VecDeque<T>, VecDeque<D>, [&mut]
    front_mut() -> Option<&'a mut T>, Option<&'b mut D>;
    back_mut() -> Option<&'a mut T>, Option<&'b mut D>;
    get_mut(index: usize) -> Option<&'a mut T>, Option<&'b mut D>;
    push_front(; entry: (T, D));
    push_back(; entry: (T, D));
    push_front_mut(; entry: (T, D)) -> &'a mut T, &'b mut D;
    push_back_mut(; entry: (T, D)) -> &'a mut T, &'b mut D;
    insert_mut(index: usize; entry: (T, D)) -> &'a mut T, &'b mut D;
    pop_front() -> Option<T>, Option<D>;
    pop_back() -> Option<T>, Option<D>;
    insert(index: usize; entry: (T, D));
    remove(index: usize) -> Option<T>, Option<D>;
    swap_remove_front(index: usize) -> Option<T>, Option<D>;
    swap_remove_back(index: usize) -> Option<T>, Option<D>;
    swap(i: usize, j: usize);
    rotate_left(count: usize);
    rotate_right(count: usize);
    split_off(index: usize) -> VecDeque<T>, VecDeque<D>;
    append(; other: (&mut VecDeque<T>, &mut VecDeque<D>));
    make_contiguous() -> &'a mut [T], &'b mut [D];
    truncate(len: usize);
    clear();
    reserve(additional: usize);
    reserve_exact(additional: usize);
    shrink_to(capacity: usize);
    shrink_to_fit();
}

macro_rules! iterators {
    ($($name:ident(&$($mut:ident)? $(, $range:ident: $R:ident)?) -> $Iter:ident;)*) => {$(
        #[rules]
        impl<T, D> Table<VecDeque<T>, VecDeque<D>> {
            fn $name<'a, 'b, $($R: RangeBounds<usize>)?>(
                (values, shadows): (&'a $($mut)? VecDeque<T>, &'b $($mut)? VecDeque<D>),
                $(($range, _): ($R, impl Sized),)?
            ) -> Items<Zip<$Iter<'a, T>, $Iter<'b, D>>> {
                $(let $range = bounds($range);)?
                paired(values.$name($($range)?).zip(shadows.$name($($range)?)))
            }
        }
    )*};
}
iterators! {
    iter(&) -> Iter;
    iter_mut(&mut) -> IterMut;
    range(&, range: R) -> Iter;
    range_mut(&mut, range: R) -> IterMut;
    drain(&mut, range: R) -> Drain;
}

growable!(VecDeque, push_back);

macro_rules! pop_if {
    ($($name:ident: $end:ident $pop:ident),*) => {$(
        #[rules]
        impl<T, D> Table<VecDeque<T>, VecDeque<D>> {
            fn $name(
                (values, shadows): (&mut VecDeque<T>, &mut VecDeque<D>),
                (_, f): (
                    impl FnOnce(&mut T) -> bool,
                    impl FnOnce(((&mut T, &mut D),)) -> Plain<bool>,
                ),
            ) -> Maybe<T, D> {
                let popped = values.$end().zip(shadows.$end()).is_some_and(|end| f((end,)).0);
                if popped { (values.$pop(), shadows.$pop()) } else { (None, None) }
            }
        }
    )*};
}
pop_if!(pop_front_if: front_mut pop_front, pop_back_if: back_mut pop_back);

/// An entry of a deque, with its shadow.
fn entry<'a, 'b, T, D>(
    (values, shadows): (&VecDeque<T>, &'b VecDeque<D>),
    value: &'a T,
) -> (&'a T, &'b D) {
    // Entries with no size are all alike.
    if size_of::<T>() == 0 {
        return (value, &shadows[0]);
    }
    let (front, back) = values.as_slices();
    let index = front.element_offset(value);
    let index = index.or_else(|| Some(front.len() + back.element_offset(value)?));
    (value, &shadows[index.unwrap_or_else(|| out_of_step())])
}

#[rules]
impl<T, D> Table<VecDeque<T>, VecDeque<D>> {
    fn as_mut_slices<'a, 'b>(
        (values, shadows): (&'a mut VecDeque<T>, &'b mut VecDeque<D>),
    ) -> ((&'a mut [T], &'a mut [T]), (&'b mut [D], &'b mut [D])) {
        let (front, back) = values.as_mut_slices();
        let shadows = shadows.make_contiguous().split_at_mut(front.len());
        ((front, back), shadows)
    }

    fn binary_search_by<'a, 'b>(
        deque: (&'a VecDeque<T>, &'b VecDeque<D>),
        (_, mut f): (
            impl FnMut(&'a T) -> Ordering,
            impl FnMut(((&'a T, &'b D),)) -> Plain<Ordering>,
        ),
    ) -> Either<usize, Flat, usize, Flat> {
        found(deque.0.binary_search_by(|value| f((entry(deque, value),)).0))
    }

    fn binary_search_by_key<'a, 'b, K: Ord, DK>(
        deque: (&'a VecDeque<T>, &'b VecDeque<D>),
        (key, _): (&K, impl Sized),
        (_, mut f): (impl FnMut(&'a T) -> K, impl FnMut(((&'a T, &'b D),)) -> (K, DK)),
    ) -> Either<usize, Flat, usize, Flat> {
        found(deque.0.binary_search_by_key(key, |value| f((entry(deque, value),)).0))
    }

    fn partition_point(
        deque: (&VecDeque<T>, &VecDeque<D>),
        (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &D),)) -> Plain<bool>),
    ) -> Plain<usize> {
        (deque.0.partition_point(|value| f((entry(deque, value),)).0), Flat)
    }
}
