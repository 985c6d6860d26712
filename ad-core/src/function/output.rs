//! What an operator asks of a function's result, and where it can write a derivative.

use super::input::check_direction;
use crate::arithmetic::{assign, copy_to_flat, count, read, same_shape, set_all};
use crate::{Differentiable, Error, Mismatch, Pointee, Tangent};

/// The result of a function that has a gradient: `f32`, `f64`, or a `Result` of one.
#[diagnostic::on_unimplemented(
    message = "a gradient or a Hessian needs a function that returns `f32` or `f64`, not `{Self}`",
    note = "use `value_and_jacobian` for other results, or `value_and_vjp` for one weighted sum"
)]
pub trait Scalar: Differentiable + Sized + sealed::Scalar {
    #[doc(hidden)]
    fn one() -> Self::Tangent;
}

/// `f32` or `f64`.
#[diagnostic::on_unimplemented(message = "this needs `f32` or `f64`, not `{Self}`")]
pub trait Real: Scalar<Tangent = Self> {}

/// The result of a function that has a Jacobian: anything differentiable but a single number.
#[diagnostic::on_unimplemented(
    message = "a Jacobian needs a function that returns several numbers, not one `{Self}`",
    note = "use `value_and_gradient` for this result"
)]
pub trait NotScalar: Differentiable + Sized {}

#[diagnostic::do_not_recommend]
impl<Y: Differentiable<Lite: sealed::NoNumber>> NotScalar for Y {}

/// Refuses a `Result` of one number, which no bound can tell from other results.
pub(crate) fn require_several<Y: Differentiable>() {
    const {
        assert!(
            !Y::Tangent::IS_FALLIBLE_SCALAR,
            "a Jacobian needs a function that returns several numbers, not a `Result` of one; \
             use `value_and_gradient` for this result"
        );
    }
}

mod sealed {
    pub trait Scalar {}
    pub trait NoNumber {}
    impl NoNumber for () {}
    pub trait Buffer<T> {}
}

macro_rules! reals {
    ($($float:ty),*) => {$(
        impl sealed::Scalar for $float {}
        impl Real for $float {}
        impl Scalar for $float {
            #[inline(always)]
            fn one() -> Self {
                1.0
            }
        }
    )*};
}
reals!(f32, f64);

impl<T: Scalar, E> sealed::Scalar for Result<T, E> {}
#[diagnostic::do_not_recommend]
impl<T: Scalar, E: Differentiable> Scalar for Result<T, E> {
    fn one() -> Self::Tangent {
        Ok(T::one())
    }
}

/// Whether there is a gradient for `seed`. There is none if the function failed instead.
#[inline]
pub(super) fn fits_seed<Y: Differentiable>(value: &Y, seed: &Y::Tangent) -> Result<bool, Error> {
    match value.__reset(&mut seed.clone()) {
        Ok(()) => Ok(true),
        Err(_) if value.__is_failure() => Ok(false),
        Err(mismatch) => Err(Error::SeedShape(mismatch)),
    }
}

/// What holds a derivative or a direction of the type `T`: a `T` of its shape, or a slice with a
/// place for each of its numbers. If a derivative does not fit, the buffer is left as it was.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot hold a derivative or a direction of the type `{T}`",
    note = "give a `{T}`, or a `[f64]` for its numbers"
)]
pub trait Buffer<T: Tangent>: sealed::Buffer<T> {
    #[doc(hidden)]
    const __IS_FLAT: bool = true;
    #[doc(hidden)]
    fn __set(&mut self, derivative: &T) -> Result<(), Error>;
    #[doc(hidden)]
    fn __spoil(&mut self);
    /// Checks this as a direction. `shape` is a tangent of `input`.
    #[doc(hidden)]
    fn __check<X: Pointee<Tangent = T> + ?Sized>(&self, input: &X, shape: &T) -> Result<(), Error>;
    #[doc(hidden)]
    fn __numbers(&self, numbers: &mut [f64]);

    /// A failure's slope has another shape than the caller can have expected.
    #[doc(hidden)]
    fn __set_slope(&mut self, value: &impl Differentiable, slope: &T) -> Result<(), Error> {
        if !value.__is_failure() {
            return self.__set(slope);
        }
        self.__spoil();
        Ok(())
    }
}

impl<T: Tangent> sealed::Buffer<T> for T {}
impl<T: Tangent> Buffer<T> for T {
    const __IS_FLAT: bool = false;
    fn __set(&mut self, derivative: &T) -> Result<(), Error> {
        same_shape(derivative, self).map_err(Error::BufferShape)?;
        assign(self, derivative);
        Ok(())
    }
    fn __spoil(&mut self) {
        set_all(self, f64::NAN);
    }
    fn __check<X: Pointee<Tangent = T> + ?Sized>(&self, input: &X, shape: &T) -> Result<(), Error> {
        check_direction(input, shape, self)
    }
    #[inline]
    fn __numbers(&self, numbers: &mut [f64]) {
        read(self, numbers);
    }
}

impl<T: Tangent> sealed::Buffer<T> for [f64] {}
impl<T: Tangent> Buffer<T> for [f64] {
    fn __set(&mut self, derivative: &T) -> Result<(), Error> {
        let (needed, given) = (count(derivative), self.len());
        if needed != given {
            return Err(Error::BufferLength { needed, given });
        }
        copy_to_flat(derivative, self)
    }
    fn __spoil(&mut self) {
        self.fill(f64::NAN);
    }
    fn __check<X: Pointee<Tangent = T> + ?Sized>(&self, _: &X, shape: &T) -> Result<(), Error> {
        match count(shape) {
            floats if floats == self.len() => Ok(()),
            floats => Err(Error::DirectionShape(Mismatch::new(floats, self.len()))),
        }
    }
    #[inline]
    fn __numbers(&self, numbers: &mut [f64]) {
        numbers.copy_from_slice(self);
    }
}

impl<T: Tangent, const N: usize> sealed::Buffer<Vec<T>> for [f64; N] {}
impl<T: Tangent, const N: usize> Buffer<Vec<T>> for [f64; N] {
    fn __set(&mut self, derivative: &Vec<T>) -> Result<(), Error> {
        self[..].__set(derivative)
    }
    fn __spoil(&mut self) {
        self.fill(f64::NAN);
    }
    fn __check<X: Pointee<Tangent = Vec<T>> + ?Sized>(
        &self,
        input: &X,
        shape: &Vec<T>,
    ) -> Result<(), Error> {
        self[..].__check(input, shape)
    }
    #[inline]
    fn __numbers(&self, numbers: &mut [f64]) {
        numbers.copy_from_slice(self);
    }
}
