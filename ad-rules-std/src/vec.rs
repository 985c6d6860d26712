//! `Vec`.

use std::iter::Zip;
use std::ops::{Bound, RangeBounds};
use std::vec::{Drain, IntoIter, Splice};

use ad_core::__private::*;
use ad_macros::rules;

use crate::growable::growable;
use crate::iterator::{Items, Stored};
use crate::pair::*;
use crate::pullbacks::{CopiedInto, Inserted, Popped, Pushed, Removed, Shortened};

mirrored! { [T, D] Vec<T>, Vec<D>, []
    into_boxed_slice() -> Box<[T]>, Box<[D]>
        => Copied = |_| Copied;
}
mirrored! { [T, D] Vec<T>, Vec<D>, [&]
    as_slice() -> &'a [T], &'b [D]
        => Sliced = |values| Sliced(values.len());
}
mirrored! { [T, D] Vec<T>, Vec<D>, [&mut]
    as_mut_slice() -> &'a mut [T], &'b mut [D]
        => Sliced = |values| Sliced(values.len());
    pop() -> Option<T>, Option<D>
        => Popped = |values| Popped(values.len().checked_sub(1));
    insert(index: usize; entry: (T, D))
        => Inserted = |_| Inserted(index);
    insert_mut(index: usize; entry: (T, D)) -> &'a mut T, &'b mut D;
    push_mut(; entry: (T, D)) -> &'a mut T, &'b mut D;
    remove(index: usize) -> T, D
        => Removed<false> = |values| Removed { index, len: values.len() };
    swap_remove(index: usize) -> T, D
        => Removed<true> = |values| Removed { index, len: values.len() };
    split_off(index: usize) -> Vec<T>, Vec<D>;
    append(; other: (&mut Vec<T>, &mut Vec<D>));
    reserve(additional: usize)
        => Nothing = |_| Nothing;
    reserve_exact(additional: usize)
        => Nothing = |_| Nothing;
    shrink_to(capacity: usize);
    shrink_to_fit()
        => Nothing = |_| Nothing;
}
mirrored! { [T, D, const N: usize] Vec<[T; N]>, Vec<[D; N]>, []
    into_flattened() -> Vec<T>, Vec<D>;
}

growable!(Vec, push);

#[rules]
impl<T, D> Table<Vec<T>, Vec<D>> {
    fn push((values, shadows): (&mut Vec<T>, &mut Vec<D>), (value, shadow): (T, D)) -> ((), ()) {
        (values.push(value), shadows.push(shadow))
    }
    #[forward]
    fn push(values: &mut Vec<T>, value: T) -> ((), Pushed) {
        let index = values.len();
        (values.push(value), Pushed(index))
    }

    fn clear((values, shadows): (&mut Vec<T>, &mut Vec<D>)) -> ((), ()) {
        (values.clear(), shadows.clear())
    }
    #[forward]
    fn clear(values: &mut Vec<T>) -> ((), Shortened) {
        (values.clear(), Nothing)
    }

    fn truncate(
        (values, shadows): (&mut Vec<T>, &mut Vec<D>),
        (len, _): (usize, Flat),
    ) -> ((), ()) {
        (values.truncate(len), shadows.truncate(len))
    }
    #[forward]
    fn truncate(values: &mut Vec<T>, len: usize) -> ((), Shortened) {
        (values.truncate(len), Nothing)
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Clone, D> Table<Vec<T>, Vec<D>> {
    fn extend_from_within<R: RangeBounds<usize>>(
        (values, shadows): (&mut Vec<T>, &mut Vec<D>),
        (range, _): (R, impl Sized),
    ) -> Unit {
        let range = bounds(range);
        shadows.extend(values[range].pointee_clone_shadow::<M>(&shadows[range]));
        let start = values.len();
        values.extend_from_within(range);
        (Originals::new(&values[..start][range]).check(&values[start..]), ())
    }

    fn extend_from_slice(
        (values, shadows): (&mut Vec<T>, &mut Vec<D>),
        (source, d): (&[T], &[D]),
    ) -> ((), ()) {
        shadows.extend(source.pointee_clone_shadow::<M>(d));
        (checked_extend(values, source), ())
    }
    #[forward]
    fn extend_from_slice(values: &mut Vec<T>, source: &[T]) -> ((), CopiedInto<true>) {
        let start = values.len();
        (checked_extend(values, source), CopiedInto { start, end: values.len() })
    }
}

#[rules]
impl<T> Table<Vec<T>, ()> {
    #[associated]
    fn from_iter<C: IntoIterator<Item = T>, D>(
        items: (C, impl IntoPairs<M, C, Item = D>),
    ) -> (Vec<T>, Vec<D>) {
        pairs::<M, _, _>(items).unzip()
    }
}

#[inline]
fn checked_extend<T: Differentiable + Clone>(values: &mut Vec<T>, source: &[T]) {
    let start = values.len();
    values.extend_from_slice(source);
    Originals::new(source).check(&values[start..]);
}

#[rules]
impl<T, D> Table<Vec<T>, Vec<D>> {
    fn drain<'a, 'b, R: RangeBounds<usize>>(
        (values, shadows): (&'a mut Vec<T>, &'b mut Vec<D>),
        (range, _): (R, impl Sized),
    ) -> Items<Zip<Drain<'a, T>, Drain<'b, D>>> {
        let range = bounds(range);
        paired(values.drain(range).zip(shadows.drain(range)))
    }

    // Unlike std's, this reads the replacement at once: two splices cannot share one iterator.
    fn splice<'a, 'b, R: RangeBounds<usize>, C: IntoIterator<Item = T>>(
        (values, shadows): (&'a mut Vec<T>, &'b mut Vec<D>),
        (range, _): (R, impl Sized),
        items: (C, impl IntoPairs<M, C, Item = D>),
    ) -> Items<Zip<Splice<'a, IntoIter<T>>, Splice<'b, IntoIter<D>>>> {
        let (range, (new, d)): (_, (Vec<T>, Vec<D>)) =
            (bounds(range), pairs::<M, _, _>(items).unzip());
        paired(values.splice(range, new).zip(shadows.splice(range, d)))
    }

    fn extract_if<R: RangeBounds<usize>>(
        (values, shadows): (&mut Vec<T>, &mut Vec<D>),
        (range, _): (R, impl Sized),
        (_, f): (impl FnMut(&mut T) -> bool, impl FnMut(((&mut T, &mut D),)) -> Plain<bool>),
    ) -> Items<impl Iterator<Item = (T, D)>> {
        paired(Extracted::new(values, shadows, bounds(range), f))
    }

    fn pop_if(
        (values, shadows): (&mut Vec<T>, &mut Vec<D>),
        (_, f): (impl FnOnce(&mut T) -> bool, impl FnOnce(((&mut T, &mut D),)) -> Plain<bool>),
    ) -> Maybe<T, D> {
        let popped = values.last_mut().zip(shadows.last_mut()).is_some_and(|last| f((last,)).0);
        if popped { (values.pop(), shadows.pop()) } else { (None, None) }
    }

    fn dedup(vec: (&mut Vec<T>, &mut Vec<D>)) -> Unit
    where
        T: PartialEq,
    {
        thin(vec, |entries| entries.dedup_by(|a, b| a.0 == b.0))
    }

    fn dedup_by(
        vec: (&mut Vec<T>, &mut Vec<D>),
        (_, mut f): (
            impl FnMut(&mut T, &mut T) -> bool,
            impl FnMut(((&mut T, &mut D), (&mut T, &mut D))) -> Plain<bool>,
        ),
    ) -> Unit {
        thin(vec, |entries| entries.dedup_by(|a, b| f((borrowed_mut(a), borrowed_mut(b))).0))
    }

    fn dedup_by_key<K: PartialEq, DK>(
        vec: (&mut Vec<T>, &mut Vec<D>),
        (_, mut f): (impl FnMut(&mut T) -> K, impl FnMut(((&mut T, &mut D),)) -> (K, DK)),
    ) -> Unit {
        thin(vec, |entries| entries.dedup_by_key(|entry| f((borrowed_mut(entry),)).0))
    }
}

/// The iterator of `extract_if`. It holds the entries that have not been tested, and gives them
/// back when it is dropped.
struct Extracted<'a, 'b, T, D, F> {
    kept: (&'a mut Vec<T>, &'b mut Vec<D>),
    rest: Zip<IntoIter<T>, IntoIter<D>>,
    /// How many of those are in the range.
    count: usize,
    test: F,
}

impl<'a, 'b, T, D, F> Extracted<'a, 'b, T, D, F> {
    fn new(
        values: &'a mut Vec<T>,
        shadows: &'b mut Vec<D>,
        range: (Bound<usize>, Bound<usize>),
        test: F,
    ) -> Self {
        let count = values[range].len();
        let start = values.len() - values[(range.0, Bound::Unbounded)].len();
        let rest = values.split_off(start).into_iter().zip(shadows.split_off(start));
        Self { kept: (values, shadows), rest, count, test }
    }
}

impl<T, D, F: FnMut(((&mut T, &mut D),)) -> Plain<bool>> Iterator for Extracted<'_, '_, T, D, F> {
    type Item = (T, D);
    fn next(&mut self) -> Option<(T, D)> {
        loop {
            self.count = self.count.checked_sub(1)?;
            let mut entry = self.rest.next()?;
            if (self.test)((borrowed_mut(&mut entry),)).0 {
                return Some(entry);
            }
            self.kept.0.push(entry.0);
            self.kept.1.push(entry.1);
        }
    }
}

impl<T, D, F> Drop for Extracted<'_, '_, T, D, F> {
    fn drop(&mut self) {
        append(self.kept.0, self.kept.1, &mut self.rest);
    }
}
