//! Slices.

use std::iter::Zip;
use std::ops::RangeBounds;
use std::slice::{self, SliceIndex};

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::Items;
use crate::pair::{Maybe, Plain, Unit, bounds, checked_clone, checked_to_vec, cloned, mirrored};
use crate::pullbacks::{CopiedInto, Filled, Rearranged, SwappedEntries};

mirrored! { [T, D] [T], [D], [&]
    first() -> Option<&'a T>, Option<&'b D>
        => Picked = |values| Picked::at((!values.is_empty()).then_some(0));
    last() -> Option<&'a T>, Option<&'b D>
        => Picked = |values| Picked::at(values.len().checked_sub(1));
    split_first() -> Option<(&'a T, &'a [T])>, Option<(&'b D, &'b [D])>;
    split_last() -> Option<(&'a T, &'a [T])>, Option<(&'b D, &'b [D])>;
    split_at(mid: usize) -> (&'a [T], &'a [T]), (&'b [D], &'b [D]);
    split_at_checked(mid: usize) -> Option<(&'a [T], &'a [T])>, Option<(&'b [D], &'b [D])>;
    as_ref() -> &'a [T], &'b [D]
        => Sliced = |values| Sliced(values.len());
    as_array<N>() -> Option<&'a [T; N]>, Option<&'b [D; N]>;
    first_chunk<N>() -> Option<&'a [T; N]>, Option<&'b [D; N]>;
    last_chunk<N>() -> Option<&'a [T; N]>, Option<&'b [D; N]>;
    split_first_chunk<N>() -> Option<(&'a [T; N], &'a [T])>, Option<(&'b [D; N], &'b [D])>;
    split_last_chunk<N>() -> Option<(&'a [T], &'a [T; N])>, Option<(&'b [D], &'b [D; N])>;
    as_chunks<N>() -> (&'a [[T; N]], &'a [T]), (&'b [[D; N]], &'b [D]);
    as_rchunks<N>() -> (&'a [T], &'a [[T; N]]), (&'b [D], &'b [[D; N]]);
}
mirrored! { [T, D] [T], [D], [&mut]
    reverse()
        => Rearranged = |values| Rearranged { len: values.len(), turn: None };
    rotate_left(count: usize)
        => Rearranged = |values| Rearranged { len: values.len(), turn: Some(count) };
    rotate_right(count: usize)
        => Rearranged = |values| Rearranged::right(values.len(), count);
    swap_with_slice(; other: (&mut [T], &mut [D]));
    first_mut() -> Option<&'a mut T>, Option<&'b mut D>
        => Picked = |values| Picked::at((!values.is_empty()).then_some(0));
    last_mut() -> Option<&'a mut T>, Option<&'b mut D>
        => Picked = |values| Picked::at(values.len().checked_sub(1));
    split_first_mut() -> Option<Muts<'a, T, [T]>>, Option<Muts<'b, D, [D]>>;
    split_last_mut() -> Option<Muts<'a, T, [T]>>, Option<Muts<'b, D, [D]>>;
    split_at_mut(mid: usize) -> Muts<'a, [T], [T]>, Muts<'b, [D], [D]>;
    split_at_mut_checked(mid: usize) -> Option<Muts<'a, [T], [T]>>, Option<Muts<'b, [D], [D]>>;
    as_mut() -> &'a mut [T], &'b mut [D]
        => Sliced = |values| Sliced(values.len());
    as_mut_array<N>() -> Option<&'a mut [T; N]>, Option<&'b mut [D; N]>;
    first_chunk_mut<N>() -> Option<&'a mut [T; N]>, Option<&'b mut [D; N]>;
    last_chunk_mut<N>() -> Option<&'a mut [T; N]>, Option<&'b mut [D; N]>;
    split_first_chunk_mut<N>() -> Option<Muts<'a, [T; N], [T]>>, Option<Muts<'b, [D; N], [D]>>;
    split_last_chunk_mut<N>() -> Option<Muts<'a, [T], [T; N]>>, Option<Muts<'b, [D], [D; N]>>;
    as_chunks_mut<N>() -> Muts<'a, [[T; N]], [T]>, Muts<'b, [[D; N]], [D]>;
    as_rchunks_mut<N>() -> Muts<'a, [T], [[T; N]]>, Muts<'b, [D], [[D; N]]>;
}
mirrored! { [T, D, const N: usize] [[T; N]], [[D; N]], [&]
    as_flattened() -> &'a [T], &'b [D];
}
mirrored! { [T, D, const N: usize] [[T; N]], [[D; N]], [&mut]
    as_flattened_mut() -> &'a mut [T], &'b mut [D];
}
mirrored! { [T, D] Box<[T]>, Box<[D]>, []
    into_vec() -> Vec<T>, Vec<D>
        => Copied = |_| Copied;
}

type Muts<'a, A, B> = (&'a mut A, &'a mut B);

macro_rules! iterators {
    ($($name:ident(&$($mut:ident)? $(, $size:ident)?) -> $Iter:ident;)*) => {$(
        #[rules]
        impl<T, D> Table<[T], [D]> {
            fn $name<'a, 'b>(
                (values, shadows): (&'a $($mut)? [T], &'b $($mut)? [D]),
                $(($size, _): Plain<usize>,)?
            ) -> Items<Zip<slice::$Iter<'a, T>, slice::$Iter<'b, D>>> {
                paired(values.$name($($size)?).zip(shadows.$name($($size)?)))
            }
        }
    )*};
}
iterators! {
    iter(&) -> Iter;
    iter_mut(&mut) -> IterMut;
    windows(&, size) -> Windows;
    chunks(&, size) -> Chunks;
    chunks_mut(&mut, size) -> ChunksMut;
    rchunks(&, size) -> RChunks;
    rchunks_mut(&mut, size) -> RChunksMut;
}

macro_rules! exact_chunks {
    ($($name:ident(&$($mut:ident)?) -> $Iter:ident, $borrow:tt $rest:ident;)*) => {$(
        #[rules]
        impl<T, D> Table<[T], [D]> {
            fn $name<'a, 'b>(
                (values, shadows): (&'a $($mut)? [T], &'b $($mut)? [D]),
                (size, _): Plain<usize>,
            ) -> Items<Lockstep<slice::$Iter<'a, T>, slice::$Iter<'b, D>>> {
                paired(Lockstep(values.$name(size), shadows.$name(size)))
            }
        }
        exact_chunks!(@rest $Iter $borrow $rest [$($mut)?]);
    )*};
    (@rest $Iter:ident [$($and:tt)?] $rest:ident [$($mut:ident)?]) => {
        #[rules]
        impl<'a, 'b, T, D>
            Table<Paired<Lockstep<slice::$Iter<'a, T>, slice::$Iter<'b, D>>>, Carried>
        {
            fn $rest(
                (Paired(Lockstep(values, shadows)), _): (
                    $($and)? Paired<Lockstep<slice::$Iter<'a, T>, slice::$Iter<'b, D>>>,
                    $($and)? Carried,
                ),
            ) -> (&'a $($mut)? [T], &'b $($mut)? [D]) {
                (values.$rest(), shadows.$rest())
            }
        }
    };
}
exact_chunks! {
    chunks_exact(&) -> ChunksExact, [&] remainder;
    rchunks_exact(&) -> RChunksExact, [&] remainder;
    chunks_exact_mut(&mut) -> ChunksExactMut, [] into_remainder;
    rchunks_exact_mut(&mut) -> RChunksExactMut, [] into_remainder;
}

/// What an index gives in a slice of `T`.
type Part<I, T> = <I as SliceIndex<[T]>>::Output;

#[rules]
impl<T, D> Table<[T], [D]> {
    fn array_windows<'a, 'b, const N: usize>(
        (values, shadows): (&'a [T], &'b [D]),
    ) -> Items<Zip<slice::ArrayWindows<'a, T, N>, slice::ArrayWindows<'b, D, N>>> {
        paired(values.array_windows().zip(shadows.array_windows()))
    }

    fn get<'a, 'b, I: SliceIndex<[T]> + SliceIndex<[D]> + Clone>(
        (values, shadows): (&'a [T], &'b [D]),
        (index, _): (I, impl Sized),
    ) -> Maybe<&'a Part<I, T>, &'b Part<I, D>> {
        (values.get(index.clone()), shadows.get(index))
    }

    fn get_mut<'a, 'b, I: SliceIndex<[T]> + SliceIndex<[D]> + Clone>(
        (values, shadows): (&'a mut [T], &'b mut [D]),
        (index, _): (I, impl Sized),
    ) -> Maybe<&'a mut Part<I, T>, &'b mut Part<I, D>> {
        (values.get_mut(index.clone()), shadows.get_mut(index))
    }

    #[forward]
    fn get<'a, I: SliceIndex<[T]>>(
        values: &'a [T],
        index: I,
    ) -> (Option<&'a Part<I, T>>, Picked<I>) {
        let (whole, part) = (std::ptr::from_ref(values), values.get(index));
        let picked = Picked::of(whole, part);
        (part, picked)
    }
    #[forward]
    fn get_mut<'a, I: SliceIndex<[T]>>(
        values: &'a mut [T],
        index: I,
    ) -> (Option<&'a mut Part<I, T>>, Picked<I>) {
        let (whole, part) = (std::ptr::from_ref(values), values.get_mut(index));
        let picked = Picked::of(whole, part.as_deref());
        (part, picked)
    }
    fn fill_with(
        (values, shadows): (&mut [T], &mut [D]),
        (_, mut f): (impl FnMut() -> T, impl FnMut(()) -> (T, D)),
    ) -> Unit {
        values.iter_mut().zip(shadows).for_each(|(value, shadow)| (*value, *shadow) = f(()));
        ((), ())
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
        (checked_to_vec(values), values.pointee_clone_shadow::<M>(shadows).into_vec())
    }
    #[forward]
    fn to_vec(values: &[T]) -> (Vec<T>, Copied) {
        (checked_to_vec(values), Copied)
    }

    fn to_owned((values, shadows): (&[T], &[D])) -> (Vec<T>, Vec<D>) {
        (checked_to_vec(values), values.pointee_clone_shadow::<M>(shadows).into_vec())
    }

    #[forward]
    fn to_owned(values: &[T]) -> (Vec<T>, Copied) {
        (checked_to_vec(values), Copied)
    }
    fn clone_from_slice(
        (values, shadows): (&mut [T], &mut [D]),
        (source, d): (&[T], &[D]),
    ) -> Unit {
        values.clone_from_slice(source);
        Originals::new(source).check(&*values);
        for (shadow, (value, d)) in shadows.iter_mut().zip(source.iter().zip(d)) {
            *shadow = value.__clone_shadow::<M>(d);
        }
        ((), ())
    }

    fn fill((values, shadows): (&mut [T], &mut [D]), (value, shadow): (T, D)) -> ((), ()) {
        shadows.fill_with(|| value.__clone_shadow::<M>(&shadow));
        (checked_fill(values, value), ())
    }
    #[forward]
    fn fill(values: &mut [T], value: T) -> ((), Filled) {
        (checked_fill(values, value), Filled(values.len()))
    }
}

#[rules]
impl<T: Copy, D: Copy> Table<[T], [D]> {
    fn copy_within<R: RangeBounds<usize>>(
        (values, shadows): (&mut [T], &mut [D]),
        (source, _): (R, impl Sized),
        (start, _): Plain<usize>,
    ) -> Unit {
        let source = bounds(source);
        (values.copy_within(source, start), shadows.copy_within(source, start))
    }

    fn repeat((values, shadows): (&[T], &[D]), (count, _): Plain<usize>) -> (Vec<T>, Vec<D>) {
        (values.repeat(count), shadows.repeat(count))
    }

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

#[inline]
fn checked_fill<T: Differentiable + Clone>(values: &mut [T], value: T) {
    let original = Originals::new([&value]);
    values.fill(value);
    original.check_each(&*values);
}

/// What `join` puts between rows, with the shadow `E`: one entry or several.
pub trait Separator<'a, T, E, D> {
    fn entries(self, shadow: E) -> (&'a [T], &'a [D]);
}

impl<'a, T, D> Separator<'a, T, &'a D, D> for &'a T {
    fn entries(self, shadow: &'a D) -> (&'a [T], &'a [D]) {
        (slice::from_ref(self), slice::from_ref(shadow))
    }
}

impl<'a, T, D> Separator<'a, T, &'a [D], D> for &'a [T] {
    fn entries(self, shadow: &'a [D]) -> (&'a [T], &'a [D]) {
        (self, shadow)
    }
}

macro_rules! rows {
    ($([$($generics:tt)*] $Row:ty, $Shadow:ty;)*) => {$(
        #[rules]
        impl<$($generics)* T: Differentiable<Shadow<M> = D> + Clone, D> Table<[$Row], [$Shadow]> {
            fn concat((rows, shadows): (&[$Row], &[$Shadow])) -> (Vec<T>, Vec<D>) {
                let entries = rows.iter().zip(shadows).flat_map(|(row, d)| row.iter().zip(&d[..]));
                entries.map(cloned::<M, T>).unzip()
            }

            #[forward]
            fn concat(rows: &[$Row]) -> (Vec<T>, Concatenated) {
                let entries = rows.iter().flat_map(|row| row.iter()).map(checked_clone).collect();
                (entries, Concatenated::record(stack, rows.iter().map(|row| row.len())))
            }

            fn join<'s, S: Separator<'s, T, E, D>, E>(
                (rows, shadows): (&[$Row], &[$Shadow]),
                (between, d): (S, E),
            ) -> (Vec<T>, Vec<D>)
            where
                T: 's,
                D: 's,
            {
                let (between, d) = between.entries(d);
                let rows = rows.iter().zip(shadows).enumerate().flat_map(|(i, (row, shadows))| {
                    let between = between.iter().zip(d).take(if i == 0 { 0 } else { usize::MAX });
                    between.chain(row.iter().zip(&shadows[..]))
                });
                rows.map(cloned::<M, T>).unzip()
            }
        }
    )*};
}
rows! {
    [] Vec<T>, Vec<D>;
    ['a, 'b,] &'a [T], &'b [D];
    [const N: usize,] [T; N], [D; N];
}
