//! `VecDeque`.
//!
//! `as_slices` has no rule: a shadow need not wrap around where its value does.

use std::collections::VecDeque;
use std::collections::vec_deque::{Drain, Iter, IterMut};
use std::iter::Zip;
use std::ops::RangeBounds;

use ad_core::__private::*;
use ad_macros::rules;

use crate::growable::growable;
use crate::iterator::{Items, Stored};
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
