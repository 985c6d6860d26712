//! Arrays, and conversions to them.

use std::array::{self, TryFromSliceError};

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::{Either, cloned, mirrored, split_result, unzip_array};

mirrored! { [T, D, const N: usize] [T; N], [D; N], [&]
    as_slice() -> &'a [T], &'b [D]
        => Sliced = |values| Sliced(values.len());
    each_ref() -> [&'a T; N], [&'b D; N];
}
mirrored! { [T, D, const N: usize] [T; N], [D; N], [&mut]
    as_mut_slice() -> &'a mut [T], &'b mut [D]
        => Sliced = |values| Sliced(values.len());
    each_mut() -> [&'a mut T; N], [&'b mut D; N];
}

#[rules]
impl<T, D, const N: usize> Table<[T; N], [D; N]> {
    fn map<U, E>(
        (values, shadows): ([T; N], [D; N]),
        (_, mut f): (impl FnMut(T) -> U, impl FnMut(((T, D),)) -> (U, E)),
    ) -> ([U; N], [E; N]) {
        let mut shadows = shadows.into_iter();
        unzip_array(
            values.map(|value| f(((value, shadows.next().expect("both have one length")),))),
        )
    }
}

/// An array, or a reference to one, that a slice `S` with the shadow `D` converts to.
#[diagnostic::on_unimplemented(message = "converting `{S}` to `{Self}` has no derivative rule")]
pub trait FromSlice<M, S, D>: TryFrom<S, Error = TryFromSliceError> {
    type Shadow;
    /// Converts a shadow, which has the right length if `self` could be made.
    fn shadow(&self, shadows: D) -> Self::Shadow;
}

macro_rules! from_slice {
    ($($($mut:ident)?;)*) => {$(
        impl<M: Mode, T: Differentiable<Shadow<M> = D> + Copy, D, const N: usize>
            FromSlice<M, &$($mut)? [T], &$($mut)? [D]> for [T; N]
        {
            type Shadow = [D; N];
            #[inline]
            fn shadow(&self, shadows: &$($mut)? [D]) -> [D; N] {
                array::from_fn(|i| cloned::<M, T>((&self[i], &shadows[i])).1)
            }
        }

        impl<'a, 'b, M, T, D, const N: usize> FromSlice<M, &'a $($mut)? [T], &'b $($mut)? [D]>
            for &'a $($mut)? [T; N]
        {
            type Shadow = &'b $($mut)? [D; N];
            #[inline]
            fn shadow(&self, shadows: &'b $($mut)? [D]) -> Self::Shadow {
                shadows.try_into().unwrap_or_else(|_| out_of_step())
            }
        }
    )*};
}
from_slice!(; mut;);

#[inline]
fn converted<M, S, D, A: FromSlice<M, S, D>>(
    (values, shadows): (S, D),
) -> Either<A, A::Shadow, TryFromSliceError, Flat> {
    let with_shadow = |array: A| {
        let shadow = array.shadow(shadows);
        (array, shadow)
    };
    split_result(A::try_from(values).map(with_shadow).map_err(|error| (error, Flat)))
}

#[rules]
impl<T: Differentiable<Shadow<M> = D>, D> Table<[T], [D]> {
    fn try_into<'a, A: TryFromRule<&'a [T], M>>(
        slice: (&'a [T], &'a [D]),
    ) -> Pair<Result<A, A::Error>, M> {
        A::general((slice,))
    }
}

/// A receiver that is a `&mut`, and is taken by value.
type Exclusive<'a, 'b, T, D> = (&'a mut [T], &'b mut [D]);

#[rules]
impl<'a, 'b, T, D> Table<&'a mut [T], &'b mut [D]> {
    fn try_into<A: FromSlice<M, &'a mut [T], &'b mut [D]>>(
        slice: Exclusive<'a, 'b, T, D>,
    ) -> Either<A, A::Shadow, TryFromSliceError, Flat> {
        converted::<M, _, _, A>(slice)
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D>, D> Table<Vec<T>, Vec<D>> {
    fn try_into<A: TryFromRule<Vec<T>, M>>(
        values: (Vec<T>, Vec<D>),
    ) -> Pair<Result<A, A::Error>, M> {
        A::general((values,))
    }
}

#[rules]
impl<T: Differentiable<Shadow<M> = D>, D, const N: usize> Table<[T; N], [D; N]> {
    fn try_into<A: TryFromRule<[T; N], M>>(
        values: ([T; N], [D; N]),
    ) -> Pair<Result<A, A::Error>, M> {
        A::general((values,))
    }
}
