//! What a rule needs to run a `Function` of the user's inside an evaluation.

use ad_core::arithmetic::{copy_from_flat, count, floats, to_flat};
use ad_core::{Differentiable, Error, Tangent, refuse};

/// The name of a function that has such a rule, for its errors.
#[derive(Clone, Copy)]
pub(crate) struct Caller(pub &'static str);

impl Caller {
    pub(crate) fn refuse(self, cause: impl std::fmt::Display) -> ! {
        refuse(format_args!("`{}`: {cause}", self.0))
    }

    /// Ends the outer evaluation if an inner one failed.
    pub(crate) fn require<T>(self, result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| match error {
            Error::NoDerivative(cause) => self.refuse(cause),
            error => self.refuse(error),
        })
    }

    pub(crate) fn floats(self, value: &impl Differentiable) -> Vec<f64> {
        self.require(floats(value))
    }
}

/// `tangent` with other numbers, of which there must be as many.
pub(crate) fn filled<T: Tangent>(mut tangent: T, numbers: &[f64]) -> T {
    copy_from_flat(&mut tangent, numbers).expect("a number for each float");
    tangent
}

/// Whether any float of a value is an `f32`.
pub(crate) fn has_single_precision(value: &impl Differentiable) -> bool {
    let zero = value.zero_tangent();
    let probe = vec![1.0 + f64::EPSILON; count(&zero)];
    to_flat(&filled(zero, &probe)) != probe
}

/// The largest magnitude, or NaN if there is one.
pub(crate) fn norm(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}
