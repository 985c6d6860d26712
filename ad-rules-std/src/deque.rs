//! `VecDeque`.
//!
//! `as_slices` has no rule: a shadow need not wrap around where its value does.

use std::collections::VecDeque;
use std::collections::vec_deque::{Drain, Iter, IterMut};
use std::iter::Zip;
use std::ops::RangeBounds;

use ad_core::__private::*;
use ad_macros::rules;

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

fn append<T, D>(
    (values, shadows): (&mut VecDeque<T>, &mut VecDeque<D>),
    entries: impl Iterator<Item = (T, D)>,
) -> Unit {
    entries.for_each(|(value, shadow)| {
        values.push_back(value);
        shadows.push_back(shadow);
    });
    ((), ())
}

fn retain<T, D>(
    (values, shadows): (&mut VecDeque<T>, &mut VecDeque<D>),
    keep: impl FnMut(&mut (T, D)) -> bool,
) -> Unit {
    let mut entries: Vec<_> = values.drain(..).zip(shadows.drain(..)).collect();
    entries.retain_mut(keep);
    append((values, shadows), entries.into_iter())
}

#[rules]
impl<T, D> Table<VecDeque<T>, VecDeque<D>> {
    fn extend<C: IntoIterator, DC: IntoPairs<M, C>>(
        deque: (&mut VecDeque<T>, &mut VecDeque<D>),
        items: (C, DC),
    ) -> Unit
    where
        (C::Item, DC::Item): Stored<M, T, D>,
    {
        append(deque, pairs::<M, _, _>(items).map(Stored::stored))
    }

    fn resize_with(
        (values, shadows): (&mut VecDeque<T>, &mut VecDeque<D>),
        (len, _): Plain<usize>,
        (_, mut f): (impl FnMut() -> T, impl FnMut(()) -> (T, D)),
    ) -> Unit {
        let entries = (values.len()..len).map(|_| f(()));
        append((values, shadows), entries);
        (values.truncate(len), shadows.truncate(len))
    }

    fn retain(
        deque: (&mut VecDeque<T>, &mut VecDeque<D>),
        (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &D),)) -> Plain<bool>),
    ) -> Unit {
        retain(deque, |entry| f((borrowed(entry),)).0)
    }

    fn retain_mut(
        deque: (&mut VecDeque<T>, &mut VecDeque<D>),
        (_, mut f): (impl FnMut(&mut T) -> bool, impl FnMut(((&mut T, &mut D),)) -> Plain<bool>),
    ) -> Unit {
        retain(deque, |entry| f((borrowed_mut(entry),)).0)
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Clone, D> Table<VecDeque<T>, VecDeque<D>> {
    fn resize(
        (values, shadows): (&mut VecDeque<T>, &mut VecDeque<D>),
        (len, _): Plain<usize>,
        (value, shadow): (T, D),
    ) -> Unit {
        shadows.resize_with(len, || value.__clone_shadow::<M>(&shadow));
        let (original, start) = (Originals::new([&value]), values.len());
        values.resize(len, value);
        (original.check_each(values.iter().skip(start)), ())
    }
}
