//! `BinaryHeap`. Each rule leaves the entries where the plain call would, ties included.

use std::collections::{BinaryHeap, TryReserveError};
use std::iter::Zip;
use std::{slice, vec};

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::{Items, Stored};
use crate::pair::{Maybe, Plain, Unit};

/// Whether std adds this many entries one at a time, instead of building the heap anew.
fn is_few(count: usize, len: usize) -> bool {
    count <= len / 6
}

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Ord, D: Carrier> Table<BinaryHeap<T>, Heap<D>> {
    fn push((heap, shadows): (&mut BinaryHeap<T>, &mut Heap<D>), entry: (T, D)) -> Unit {
        (shadows.push(heap, entry), ())
    }

    fn pop((heap, shadows): (&mut BinaryHeap<T>, &mut Heap<D>)) -> Maybe<T, D> {
        shadows.pop::<M, T>(heap).unzip()
    }

    fn peek<'a>((heap, shadows): (&'a BinaryHeap<T>, &'a Heap<D>)) -> Maybe<&'a T, &'a D> {
        (heap.peek(), shadows.peek::<M, T>(heap))
    }

    fn as_slice<'a>((heap, shadows): (&'a BinaryHeap<T>, &'a Heap<D>)) -> (&'a [T], &'a [D]) {
        (heap.as_slice(), shadows.as_slice::<M, T>(heap))
    }

    fn iter<'a>(
        heap: (&'a BinaryHeap<T>, &'a Heap<D>),
    ) -> Items<Zip<slice::Iter<'a, T>, slice::Iter<'a, D>>> {
        paired(pairs::<M, _, _>(heap))
    }

    fn into_vec((heap, shadows): (BinaryHeap<T>, Heap<D>)) -> (Vec<T>, Vec<D>) {
        shadows.into_vec::<M, T>(heap)
    }

    fn into_sorted_vec((mut heap, mut shadows): (BinaryHeap<T>, Heap<D>)) -> (Vec<T>, Vec<D>) {
        let sorted = shadows.join::<M, T>(&mut heap).into_sorted_vec();
        sorted.into_iter().map(|entry| (entry.0, entry.1)).unzip()
    }

    fn drain(
        (heap, shadows): (&mut BinaryHeap<T>, &mut Heap<D>),
    ) -> Items<Zip<vec::IntoIter<T>, vec::IntoIter<D>>> {
        let (values, shadows) = shadows.take::<M, T>(heap);
        paired(values.into_iter().zip(shadows))
    }

    fn clear((heap, shadows): (&mut BinaryHeap<T>, &mut Heap<D>)) -> Unit {
        (drop(shadows.take::<M, T>(heap)), ())
    }

    fn extend<C: IntoIterator, DC: IntoPairs<M, C>>(
        (heap, shadows): (&mut BinaryHeap<T>, &mut Heap<D>),
        items: (C, DC),
    ) -> Unit
    where
        (C::Item, DC::Item): Stored<M, T, D>,
    {
        let entries: Vec<_> = pairs::<M, _, _>(items).map(Stored::stored).collect();
        if is_few(entries.len(), heap.len()) {
            return (entries.into_iter().for_each(|entry| shadows.push(heap, entry)), ());
        }
        let mut joint = shadows.join::<M, T>(heap);
        joint.extend(entries.into_iter().map(|(value, d)| ByValueOnly(value, d)));
        ((*heap, *shadows) = Heap::split(joint), ())
    }

    fn append(
        (heap, shadows): (&mut BinaryHeap<T>, &mut Heap<D>),
        (other, d): (&mut BinaryHeap<T>, &mut Heap<D>),
    ) -> Unit {
        if is_few(other.len(), heap.len()) {
            let (values, d) = d.take::<M, T>(other);
            return (values.into_iter().zip(d).for_each(|entry| shadows.push(heap, entry)), ());
        }
        let mut joint = shadows.join::<M, T>(heap);
        joint.append(&mut d.join::<M, T>(other));
        ((*heap, *shadows) = Heap::split(joint), ())
    }

    fn retain(
        (heap, shadows): (&mut BinaryHeap<T>, &mut Heap<D>),
        (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &D),)) -> Plain<bool>),
    ) -> Unit {
        let mut joint = shadows.join::<M, T>(heap);
        joint.retain(|entry| f(((&entry.0, &entry.1),)).0);
        ((*heap, *shadows) = Heap::split(joint), ())
    }
}

macro_rules! capacities {
    ($($name:ident($($count:ident)?) -> $Result:ty;)*) => {$(
        #[rules]
        impl<T, D> Table<BinaryHeap<T>, Heap<D>> {
            fn $name(
                (heap, _): (&mut BinaryHeap<T>, &mut Heap<D>),
                $(($count, _): Plain<usize>,)?
            ) -> Pair<$Result, M> {
                constant::<_, M>(heap.$name($($count)?))
            }
        }
    )*};
}
capacities! {
    reserve(additional) -> ();
    reserve_exact(additional) -> ();
    try_reserve(additional) -> Result<(), TryReserveError>;
    try_reserve_exact(additional) -> Result<(), TryReserveError>;
    shrink_to(capacity) -> ();
    shrink_to_fit() -> ();
}
