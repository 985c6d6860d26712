//! Slices and arrays.

use std::iter::Zip;
use std::slice;

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::Items;
use crate::pullbacks::{Copied, CopiedInto, Filled, SwappedEntries};

pub(crate) fn unzip_array<T, D, const N: usize>(pairs: [(T, D); N]) -> ([T; N], [D; N]) {
    let (mut shadows, mut i) = ([const { None }; N], 0);
    let values = pairs.map(|(value, shadow)| {
        (shadows[i], i) = (Some(shadow), i + 1);
        value
    });
    (values, shadows.map(|shadow| shadow.expect("each entry has been set")))
}

#[rules]
impl<T, D> Table<[T], [D]> {
    fn iter<'a, 'b>(
        (values, shadows): (&'a [T], &'b [D]),
    ) -> Items<Zip<slice::Iter<'a, T>, slice::Iter<'b, D>>> {
        paired(values.iter().zip(shadows))
    }

    fn swap(
        (values, shadows): (&mut [T], &mut [D]),
        (i, _): (usize, Flat),
        (j, _): (usize, Flat),
    ) -> ((), ()) {
        (values.swap(i, j), shadows.swap(i, j))
    }
    #[forward]
    fn swap(values: &mut [T], i: usize, j: usize) -> ((), SwappedEntries) {
        (values.swap(i, j), SwappedEntries(i, j))
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D> + Clone, D> Table<[T], [D]> {
    fn to_vec((values, shadows): (&[T], &[D])) -> (Vec<T>, Vec<D>) {
        (values.to_vec(), values.pointee_clone_shadow::<M>(shadows).into_vec())
    }
    #[forward]
    fn to_vec(values: &[T]) -> (Vec<T>, Copied) {
        (values.to_vec(), Copied)
    }

    fn fill((values, shadows): (&mut [T], &mut [D]), (value, shadow): (T, D)) -> ((), ()) {
        shadows.fill_with(|| value.__clone_shadow::<M>(&shadow));
        (values.fill(value), ())
    }
    #[forward]
    fn fill(values: &mut [T], value: T) -> ((), Filled) {
        (values.fill(value), Filled(values.len()))
    }
}

#[rules]
impl<T: Copy, D: Copy> Table<[T], [D]> {
    fn copy_from_slice(
        (values, shadows): (&mut [T], &mut [D]),
        (source, d): (&[T], &[D]),
    ) -> ((), ()) {
        (values.copy_from_slice(source), shadows.copy_from_slice(d))
    }
    #[forward]
    fn copy_from_slice(values: &mut [T], source: &[T]) -> ((), CopiedInto<false>) {
        (values.copy_from_slice(source), CopiedInto { start: 0, end: source.len() })
    }
}
