//! Moves between a container beside its shadow and a container of pairs.

use std::ops::{Bound, RangeBounds};

use ad_core::__private::*;

/// A value that holds no floats, with its shadow.
pub(crate) type Plain<T> = (T, Flat);

/// What a call that returns nothing returns.
pub(crate) type Unit = ((), ());

/// An option and its shadow.
pub(crate) type Maybe<T, D> = (Option<T>, Option<D>);

/// A result and its shadow.
pub(crate) type Either<T, D, E, F> = (Result<T, E>, Result<D, F>);

#[inline]
pub(crate) fn joined<T, D>((value, shadow): Maybe<T, D>) -> Option<(T, D)> {
    value.zip(shadow)
}

#[inline]
pub(crate) fn joined_result<T, D, E, F>(result: Either<T, D, E, F>) -> Result<(T, D), (E, F)> {
    result.branch()
}

#[inline]
pub(crate) fn split_result<T, D, E, F>(result: Result<(T, D), (E, F)>) -> Either<T, D, E, F> {
    match result {
        Ok((value, shadow)) => (Ok(value), Ok(shadow)),
        Err((error, shadow)) => (Err(error), Err(shadow)),
    }
}

/// An optional constant, with its shadow.
#[inline]
pub(crate) fn plain_option<T>(option: Option<T>) -> Maybe<T, Flat> {
    option.map(|value| (value, Flat)).unzip()
}

/// Turns two pairs into the pair of a tuple, and back.
#[inline]
pub(crate) fn transposed<A, B, C, D>(((a, b), (c, d)): ((A, B), (C, D))) -> ((A, C), (B, D)) {
    ((a, c), (b, d))
}

#[inline]
pub(crate) fn borrowed<T, D>((value, shadow): &(T, D)) -> (&T, &D) {
    (value, shadow)
}

#[inline]
pub(crate) fn borrowed_mut<T, D>((value, shadow): &mut (T, D)) -> (&mut T, &mut D) {
    (value, shadow)
}

#[inline]
pub(crate) fn cloned<M: Mode, T: Differentiable + Clone>(
    (value, shadow): (&T, &Shadow<T, M>),
) -> Pair<T, M> {
    (checked_clone(value), value.__clone_shadow(shadow))
}

pub(crate) fn unzip_array<T, D, const N: usize>(pairs: [(T, D); N]) -> ([T; N], [D; N]) {
    let (mut shadows, mut i) = ([const { None }; N], 0);
    let values = pairs.map(|(value, shadow)| {
        (shadows[i], i) = (Some(shadow), i + 1);
        value
    });
    (values, shadows.map(|shadow| shadow.expect("each entry has been set")))
}

/// A range in a form that can be used twice.
#[inline]
pub(crate) fn bounds(range: impl RangeBounds<usize>) -> (Bound<usize>, Bound<usize>) {
    (range.start_bound().cloned(), range.end_bound().cloned())
}

/// Declares rules that make the same call on a value and on its shadow.
///
/// An argument before the `;` is a constant that both get, and one after it is a pair. After a
/// `=>` comes what the compiled form saves, made from the receiver before the call.
macro_rules! mirrored {
    (@one $generics:tt $T:ty, $D:ty, $borrow:tt $name:ident $N:tt $arguments:tt () $($c:tt)?) => {
        mirrored!(@one $generics $T, $D, $borrow $name $N $arguments ((), ()) $($c)?);
    };
    (
        @one $generics:tt $T:ty, $D:ty, [$($and:tt $($mut:ident)?)?] $name:ident $N:tt
        ($($constant:ident: $C:ty),* $(; $($pair:ident: ($V:ty, $W:ty)),*)?) ($U:ty, $E:ty)
        [$Saved:ty, $before:pat_param, $saved:expr]
    ) => {
        mirrored! {
            @rules $generics $T, $D, [$($and $($mut)?)?] $name $N
            ($($constant: $C),* $(; $($pair: ($V, $W)),*)?) ($U, $E)
            #[forward]
            fn $name<'a>(
                value: $($and 'a $($mut)?)? $T, $($constant: $C,)* $($($pair: $V,)*)?
            ) -> ($U, $Saved) {
                let saved = { let $before = &value; $saved };
                (value.$name($($constant,)* $($($pair,)*)?), saved)
            }
        }
    };
    (@one $($rule:tt)*) => { mirrored!(@rules $($rule)*); };
    (
        @rules [$($generics:tt)*] $T:ty, $D:ty, [$($and:tt $($mut:ident)?)?]
        $name:ident [$($N:ident)?]
        ($($constant:ident: $C:ty),* $(; $($pair:ident: $P:ty),*)?) ($U:ty, $E:ty) $($forward:tt)*
    ) => {
        #[ad_macros::rules]
        impl<$($generics)*> Table<$T, $D> {
            fn $name<'a, 'b, $(const $N: usize)?>(
                (value, shadow): ($($and 'a $($mut)?)? $T, $($and 'b $($mut)?)? $D),
                $(($constant, _): ($C, ad_core::__private::Flat),)*
                $($($pair: $P,)*)?
            ) -> ($U, $E) {
                (
                    value.$name($($constant,)* $($($pair.0,)*)?),
                    shadow.$name($($constant,)* $($($pair.1,)*)?),
                )
            }
            $($forward)*
        }
    };
    ($generics:tt $T:ty, $D:ty, $borrow:tt $(
        $name:ident $(<$N:ident>)? ($($arguments:tt)*) $(-> $U:ty, $E:ty)?
            $(=> $Saved:ty = |$before:pat_param| $saved:expr)?;
    )*) => {$(
        mirrored!(@one $generics $T, $D, $borrow $name [$($N)?] ($($arguments)*) ($($U, $E)?)
            $([$Saved, $before, $saved])?);
    )*};
}
pub(crate) use mirrored;

/// A clone that is sure to have the value's derivative.
#[inline(always)]
pub(crate) fn checked_clone<T: Differentiable + Clone>(value: &T) -> T {
    let copy = value.clone();
    Originals::new([value]).check([&copy]);
    copy
}

/// The same for a slice.
#[inline]
pub(crate) fn checked_to_vec<T: Differentiable + Clone>(values: &[T]) -> Vec<T> {
    let copies = values.to_vec();
    Originals::new(values).check(&copies);
    copies
}
