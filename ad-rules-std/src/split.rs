//! The methods of slices that split them by a test, or take a part off.

use std::iter;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::slice::GetDisjointMutError;

use ad_core::__private::*;
use ad_macros::rules;

use crate::iterator::Items;
use crate::order::{entry, part};
use crate::pair::{Either, Maybe, Plain, mirrored};

macro_rules! splits {
    ($($name:ident($($count:ident)?) -> $Iterator:ident;)*) => {$(
        #[rules]
        impl<T, D> Table<[T], [D]> {
            fn $name<'a, 'b>(
                slice: (&'a [T], &'b [D]),
                $(($count, _): Plain<usize>,)?
                (_, mut f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &D),)) -> Plain<bool>),
            ) -> Items<impl $Iterator<Item = (&'a [T], &'b [D])>> {
                let parts = slice.0.$name($($count,)? move |value| f((entry(slice, value),)).0);
                paired(parts.map(move |values| part(slice, values)))
            }
        }
    )*};
}
splits! {
    split() -> DoubleEndedIterator;
    rsplit() -> DoubleEndedIterator;
    split_inclusive() -> DoubleEndedIterator;
    splitn(count) -> Iterator;
    rsplitn(count) -> Iterator;
}

/// Up to `count` parts of a slice, from its back if `BACK`. A part ends with its separator if
/// `INCLUSIVE`.
fn parts_mut<'a, 'b, const BACK: bool, const INCLUSIVE: bool, T, D>(
    slice: (&'a mut [T], &'b mut [D]),
    mut count: usize,
    mut f: impl FnMut(((&T, &D),)) -> Plain<bool>,
) -> impl Iterator<Item = (&'a mut [T], &'b mut [D])> {
    let mut rest = Some(slice);
    iter::from_fn(move || {
        count = count.checked_sub(1)?;
        let (values, shadows) = rest.take().filter(|rest| !(INCLUSIVE && rest.0.is_empty()))?;
        let (mut entries, test) = (values.iter().zip(&*shadows), |entry| f((entry,)).0);
        let at = match count {
            0 => None,
            _ if BACK => entries.rposition(test),
            _ => entries.position(test),
        };
        let Some(at) = at else { return Some((values, shadows)) };
        let ((front, back), (d, e)) = (values.split_at_mut(at + 1), shadows.split_at_mut(at + 1));
        let end = at + usize::from(INCLUSIVE);
        let (front, back) = ((&mut front[..end], &mut d[..end]), (back, e));
        let (part, others) = if BACK { (back, front) } else { (front, back) };
        rest = Some(others);
        Some(part)
    })
}

macro_rules! splits_mut {
    ($($name:ident($($count:ident)?): $back:literal, $inclusive:literal;)*) => {$(
        #[rules]
        impl<T, D> Table<[T], [D]> {
            fn $name<'a, 'b>(
                slice: (&'a mut [T], &'b mut [D]),
                $(($count, _): Plain<usize>,)?
                (_, f): (impl FnMut(&T) -> bool, impl FnMut(((&T, &D),)) -> Plain<bool>),
            ) -> Items<impl Iterator<Item = (&'a mut [T], &'b mut [D])>> {
                paired(parts_mut::<$back, $inclusive, T, D>(slice, usize::MAX $(& $count)?, f))
            }
        }
    )*};
}
splits_mut! {
    split_mut(): false, false;
    rsplit_mut(): true, false;
    split_inclusive_mut(): false, true;
    splitn_mut(count): false, false;
    rsplitn_mut(count): true, false;
}

mirrored! { ['e, 'f, T, D] &'e [T], &'f [D], [&mut]
    split_off_first() -> Option<&'e T>, Option<&'f D>;
    split_off_last() -> Option<&'e T>, Option<&'f D>;
}
mirrored! { ['e, 'f, T, D] &'e mut [T], &'f mut [D], [&mut]
    split_off_first_mut() -> Option<&'e mut T>, Option<&'f mut D>;
    split_off_last_mut() -> Option<&'e mut T>, Option<&'f mut D>;
}

/// Stands for std's unstable `OneSidedRange`.
pub trait OneSided: Clone {
    fn split_off<'a, T>(self, slice: &mut &'a [T]) -> Option<&'a [T]>;
    fn split_off_mut<'a, T>(self, slice: &mut &'a mut [T]) -> Option<&'a mut [T]>;
}

macro_rules! one_sided {
    ($($Range:ident),*) => {$(
        impl OneSided for $Range<usize> {
            fn split_off<'a, T>(self, slice: &mut &'a [T]) -> Option<&'a [T]> {
                slice.split_off(self)
            }
            fn split_off_mut<'a, T>(self, slice: &mut &'a mut [T]) -> Option<&'a mut [T]> {
                slice.split_off_mut(self)
            }
        }
    )*};
}
one_sided!(RangeFrom, RangeTo, RangeToInclusive);

macro_rules! split_off {
    ($($name:ident $($mut:ident)?),*) => {$(
        #[rules]
        impl<'a, 'b, T, D> Table<&'a $($mut)? [T], &'b $($mut)? [D]> {
            fn $name<R: OneSided>(
                (values, shadows): (&mut &'a $($mut)? [T], &mut &'b $($mut)? [D]),
                (range, _): (R, impl Sized),
            ) -> Maybe<&'a $($mut)? [T], &'b $($mut)? [D]> {
                (range.clone().$name(values), range.$name(shadows))
            }
        }
    )*};
}
split_off!(split_off, split_off_mut mut);

/// Stands for std's unstable `GetDisjointMutIndex`.
pub trait Disjoint: Clone {
    type Part<T>: ?Sized;
    fn parts<T, const N: usize>(
        slice: &mut [T],
        indices: [Self; N],
    ) -> Result<[&mut Self::Part<T>; N], GetDisjointMutError>;
}

macro_rules! disjoint {
    ($($Index:ty => $Part:ty),*) => {$(
        impl Disjoint for $Index {
            type Part<T> = $Part;
            fn parts<T, const N: usize>(
                slice: &mut [T],
                indices: [Self; N],
            ) -> Result<[&mut $Part; N], GetDisjointMutError> {
                slice.get_disjoint_mut(indices)
            }
        }
    )*};
}
disjoint!(usize => T, Range<usize> => [T], RangeInclusive<usize> => [T]);

#[rules]
impl<T, D> Table<[T], [D]> {
    fn get_disjoint_mut<'a, 'b, I: Disjoint, const N: usize>(
        (values, shadows): (&'a mut [T], &'b mut [D]),
        (indices, _): ([I; N], impl Sized),
    ) -> Either<[&'a mut I::Part<T>; N], [&'b mut I::Part<D>; N], GetDisjointMutError, Flat> {
        (I::parts(values, indices.clone()), I::parts(shadows, indices).map_err(|_| Flat))
    }
}

macro_rules! strips {
    ($($name:ident),*) => {$(
        #[rules]
        impl<T: PartialEq, D> Table<[T], [D]> {
            fn $name<'a, 'b, P: AsRef<[T]> + ?Sized>(
                slice: (&'a [T], &'b [D]),
                (end, _): (&P, impl Sized),
            ) -> Maybe<&'a [T], &'b [D]> {
                slice.0.$name(end.as_ref()).map(|rest| part(slice, rest)).unzip()
            }
        }
    )*};
}
strips!(strip_prefix, strip_suffix);
