//! What an entry point accepts.

use crate::arithmetic::same_shape;
use crate::{Error, Pointee};

/// Something that can be given where the input is an `X`: an `X`, a reference to one, or, for a
/// slice, a vector or an array.
#[diagnostic::on_unimplemented(message = "the function's input is a `{X}`, not a `{Self}`")]
pub trait Input<X: ?Sized> {
    #[doc(hidden)]
    fn __input(&self) -> &X;
}

macro_rules! inputs {
    ($([$($generics:tt)*] $given:ty => $input:ty;)*) => {$(
        impl<$($generics)*> Input<$input> for $given {
            #[inline(always)]
            fn __input(&self) -> &$input {
                self
            }
        }
    )*};
}
inputs! {
    [X] X => X;
    [X: ?Sized] &X => X;
    [X: ?Sized] &mut X => X;
    [T] Vec<T> => [T];
    [T] &Vec<T> => [T];
    [T] &mut Vec<T> => [T];
    [T] &Box<[T]> => [T];
    [T, const N: usize] [T; N] => [T];
}

impl<T, const N: usize> Input<[T]> for &mut [T; N] {
    #[inline(always)]
    fn __input(&self) -> &[T] {
        &self[..]
    }
}

impl<T, const N: usize> Input<[T]> for &[T; N] {
    #[inline(always)]
    fn __input(&self) -> &[T] {
        *self
    }
}

/// Checks `input` against a tangent of the one that was prepared with, and sets that to zero.
#[inline]
pub(crate) fn check_prepared<'a, X: Pointee + ?Sized>(
    input: &'a X,
    shape: &mut X::Tangent,
) -> Result<&'a X, Error> {
    input.pointee_reset(shape).map(|()| input).map_err(Error::PreparedShape)
}

/// Checks a direction against `shape`, which is a tangent of `input`.
#[inline]
pub(super) fn check_direction<X: Pointee + ?Sized>(
    input: &X,
    shape: &X::Tangent,
    direction: &X::Tangent,
) -> Result<(), Error> {
    same_shape(shape, direction).map_err(|mismatch| {
        // The input knows its own names for the place, as for an entry of a map.
        Error::DirectionShape(input.pointee_reset(&mut direction.clone()).err().unwrap_or(mismatch))
    })
}
