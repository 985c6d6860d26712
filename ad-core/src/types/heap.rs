//! `BinaryHeap`. Its shadow lists the entries' shadows in the order of `as_slice`.
//!
//! Std does not say where an entry goes, so `push` and `pop` work that out from the same
//! comparisons before they call it. [`is_like_std`] checks once that the two agree.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::iter::{Zip, zip};
use std::slice;
use std::sync::LazyLock;

use super::collections::by_entries;
use crate::evaluation::fail;
use crate::general::{Carrier, Class, IntoPairs, Mode, Seeds, Zeros, out_of_step, pairs};
use crate::rules::FloatFree;
use crate::types::{Search, constant};
use crate::{Differentiable, Mismatch, Pointee};

/// The shadow of a `BinaryHeap`. If the entries are constants it is never read, so that any method
/// can be called on such a heap.
pub struct Heap<D>(Vec<D>);

/// A value and its shadow, ordered as the value is.
pub struct ByValueOnly<T, D>(pub T, pub D);

impl<T: PartialEq, D> PartialEq for ByValueOnly<T, D> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Eq, D> Eq for ByValueOnly<T, D> {}

#[allow(clippy::non_canonical_partial_ord_impl, reason = "the value's two orders may differ")]
impl<T: Ord, D> PartialOrd for ByValueOnly<T, D> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.0.partial_cmp(&other.0)
    }
    fn lt(&self, other: &Self) -> bool {
        self.0 < other.0
    }
    fn le(&self, other: &Self) -> bool {
        self.0 <= other.0
    }
    fn gt(&self, other: &Self) -> bool {
        self.0 > other.0
    }
    fn ge(&self, other: &Self) -> bool {
        self.0 >= other.0
    }
}

impl<T: Ord, D> Ord for ByValueOnly<T, D> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

/// Moves the shadows as pushing `value` on `values` will move the entries.
fn follow_push<T: Ord, D>(values: &[T], value: &T, shadows: &mut Vec<D>, shadow: D) {
    let mut place = values.len();
    shadows.push(shadow);
    while place > 0 && !value.le(&values[(place - 1) / 2]) {
        shadows.swap(place, (place - 1) / 2);
        place = (place - 1) / 2;
    }
}

/// The same for `pop`: the last entry sinks from the root to the bottom, and then rises.
fn follow_pop<T: Ord, D>(values: &[T], shadows: &mut Vec<D>) -> Option<D> {
    let (last, values) = values.split_last()?;
    let (top, mut place) = (shadows.swap_remove(0), 0);
    while let left = 2 * place + 1
        && left < values.len()
    {
        let is_right = values.get(left + 1).is_some_and(|right| values[left] <= *right);
        let child = left + usize::from(is_right);
        shadows.swap(place, child);
        place = child;
    }
    // By now each entry on the path has moved up, so the parent of `place` is `values[place]`.
    while place > 0 && !last.le(&values[place]) {
        shadows.swap(place, (place - 1) / 2);
        place = (place - 1) / 2;
    }
    Some(top)
}

/// Whether std's heap moves its entries as this file expects, on a trial that is full of ties.
fn is_like_std() -> bool {
    let (mut heap, mut labels) = (BinaryHeap::<ByValueOnly<u32, u32>>::new(), Vec::new());
    (0..200).all(|label| {
        if label % 3 == 2 || label >= 150 {
            follow_pop(heap.as_slice(), &mut labels);
            heap.pop();
        } else {
            let entry = ByValueOnly(label * label % 11, label);
            follow_push(heap.as_slice(), &entry, &mut labels, label);
            heap.push(entry);
        }
        heap = std::mem::take(&mut heap).into_vec().into();
        heap.iter().map(|entry| &entry.1).eq(&labels)
    })
}

fn require_like_std() {
    static IS_LIKE_STD: LazyLock<bool> = LazyLock::new(is_like_std);
    if !*IS_LIKE_STD {
        fail("`BinaryHeap` has no derivative rule for this version of std".to_owned());
    }
}

/// A heap of these entries, in this order.
fn unmoved<T: Ord>(entries: Vec<T>) -> BinaryHeap<T> {
    require_like_std();
    if !(1..entries.len()).all(|child| entries[(child - 1) / 2] >= entries[child]) {
        fail(format!(
            "the order of `{}` is not total, so the entries of its `BinaryHeap` cannot be followed",
            std::any::type_name::<T>()
        ));
    }
    entries.into()
}

/// A heap of values that carry their shadows with them.
type Joint<T, D> = BinaryHeap<ByValueOnly<T, D>>;

impl<D: Carrier> Heap<D> {
    const IS_CONSTANT: bool = <D::Class as Class>::IS_CONSTANT;

    /// The shadow of `heap.as_slice()`.
    pub fn as_slice<'a, M: Mode, T>(&'a self, heap: &'a BinaryHeap<T>) -> &'a [D]
    where
        T: Differentiable<Shadow<M> = D>,
    {
        if Self::IS_CONSTANT { heap.as_slice().pointee_zero_ref::<M>() } else { &self.0 }
    }

    /// The shadow of `heap.peek()`.
    pub fn peek<'a, M: Mode, T>(&'a self, heap: &'a BinaryHeap<T>) -> Option<&'a D>
    where
        T: Differentiable<Shadow<M> = D>,
    {
        if Self::IS_CONSTANT { heap.peek().map(T::__zero_ref::<M>) } else { self.0.first() }
    }

    /// `heap.into_vec()`, with its shadow.
    pub fn into_vec<M: Mode, T>(self, heap: BinaryHeap<T>) -> (Vec<T>, Vec<D>)
    where
        T: Differentiable<Shadow<M> = D>,
    {
        let values = heap.into_vec();
        let shadows = if Self::IS_CONSTANT { values.__shadow::<M>(&mut Zeros) } else { self.0 };
        (values, shadows)
    }

    /// Empties both.
    pub fn take<M: Mode, T>(&mut self, heap: &mut BinaryHeap<T>) -> (Vec<T>, Vec<D>)
    where
        T: Differentiable<Shadow<M> = D> + Ord,
    {
        Self(std::mem::take(&mut self.0)).into_vec::<M, T>(std::mem::take(heap))
    }

    /// Empties both, for an operation that takes linear time anyway.
    pub fn join<M: Mode, T>(&mut self, heap: &mut BinaryHeap<T>) -> Joint<T, D>
    where
        T: Differentiable<Shadow<M> = D> + Ord,
    {
        let (values, shadows) = self.take::<M, T>(heap);
        unmoved(zip(values, shadows).map(|(value, d)| ByValueOnly(value, d)).collect())
    }

    /// Undoes [`Self::join`].
    pub fn split<T: Ord>(joint: Joint<T, D>) -> (BinaryHeap<T>, Self) {
        let (values, shadows) = joint.into_iter().map(|entry| (entry.0, entry.1)).unzip();
        (unmoved(values), Self(shadows))
    }

    /// `BinaryHeap::from(values)`, with its shadow.
    pub fn build<T: Ord>(entries: Vec<(T, D)>) -> (BinaryHeap<T>, Self) {
        Self::split(entries.into_iter().map(|(value, d)| ByValueOnly(value, d)).collect())
    }

    /// Pushes on both.
    pub fn push<T: Ord>(&mut self, heap: &mut BinaryHeap<T>, (value, shadow): (T, D)) {
        if !Self::IS_CONSTANT {
            require_like_std();
            follow_push(heap.as_slice(), &value, &mut self.0, shadow);
        }
        heap.push(value);
    }

    /// Pops from both.
    pub fn pop<M: Mode, T>(&mut self, heap: &mut BinaryHeap<T>) -> Option<(T, D)>
    where
        T: Differentiable<Shadow<M> = D> + Ord,
    {
        if Self::IS_CONSTANT {
            return heap.pop().map(constant::<T, M>);
        }
        require_like_std();
        if self.0.len() != heap.len() {
            out_of_step();
        }
        let shadow = follow_pop(heap.as_slice(), &mut self.0);
        heap.pop().zip(shadow)
    }
}

impl<T: Differentiable> Differentiable for BinaryHeap<T> {
    type Shadow<M: Mode> = Heap<T::Shadow<M>>;
    by_entries!(|self| self.iter());
    fn __shadow<M: Mode>(&self, seeds: &mut impl Seeds<M>) -> Self::Shadow<M> {
        Heap(self.as_slice().pointee_shadow(seeds).into_vec())
    }
    fn __clone_shadow<M: Mode>(&self, shadow: &Self::Shadow<M>) -> Self::Shadow<M> {
        Heap(self.as_slice().pointee_clone_shadow::<M>(shadow.as_slice::<M, T>(self)).into_vec())
    }
    fn __read<M: Mode>(&self, shadow: &Self::Shadow<M>, visit: &mut impl FnMut(f64, M)) {
        self.as_slice().pointee_read(shadow.as_slice::<M, T>(self), visit);
    }
}

impl<T: FloatFree> FloatFree for BinaryHeap<T> {}

impl<M: Mode, T: Differentiable<Shadow<M> = D>, D: Carrier> IntoPairs<M, BinaryHeap<T>>
    for Heap<D>
{
    type Item = D;
    type Pairs = <Vec<D> as IntoPairs<M, Vec<T>>>::Pairs;
    fn pairs(self, heap: BinaryHeap<T>) -> Self::Pairs {
        pairs::<M, _, _>(self.into_vec::<M, T>(heap))
    }
}

impl<'a, M: Mode, T: Differentiable<Shadow<M> = D>, D: Carrier> IntoPairs<M, &'a BinaryHeap<T>>
    for &'a Heap<D>
{
    type Item = &'a D;
    type Pairs = Zip<slice::Iter<'a, T>, slice::Iter<'a, D>>;
    fn pairs(self, heap: &'a BinaryHeap<T>) -> Self::Pairs {
        zip(heap.as_slice(), self.as_slice::<M, T>(heap))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn std_moves_entries_as_expected() {
        assert!(super::is_like_std());
    }
}
