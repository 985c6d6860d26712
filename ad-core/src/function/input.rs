//! What an entry point accepts.

use crate::Differentiable;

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
    [T, const N: usize] [T; N] => [T];
}

impl<T, const N: usize> Input<[T]> for &[T; N] {
    #[inline(always)]
    fn __input(&self) -> &[T] {
        *self
    }
}

/// `f32` or `f64`: the result of a function that has a gradient.
#[diagnostic::on_unimplemented(
    message = "a gradient needs a function that returns `f32` or `f64`, not `{Self}`",
    note = "use `value_and_jvp` for other results"
)]
pub trait Real: Differentiable<Tangent = Self> + Sized + sealed::Sealed {
    #[doc(hidden)]
    const ONE: Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

impl Real for f32 {
    const ONE: f32 = 1.0;
}

impl Real for f64 {
    const ONE: f64 = 1.0;
}
