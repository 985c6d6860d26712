//! What lasts for one evaluation, and the way out of one when something has no derivative.

mod store;

use std::panic::{self, AssertUnwindSafe};

pub(crate) use self::store::*;
use crate::Error;

/// Turns a [`fail`] into an error. Any other panic passes through.
#[inline(always)]
pub(crate) fn catch<R>(evaluate: impl FnOnce() -> R) -> Result<R, Error> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(evaluate));
    outcome.map_err(|payload| match payload.downcast::<Failure>() {
        Ok(failure) => failure.0,
        Err(payload) => panic::resume_unwind(payload),
    })
}

struct Failure(Error);

/// Ends the evaluation, whose entry point then returns [`Error::NoDerivative`].
#[cold]
pub fn fail(cause: String) -> ! {
    abort(Error::NoDerivative(cause))
}

/// Lets a rule end the evaluation, whose entry point then returns [`Error::NoDerivative`] with
/// this cause. It unwinds as a panic does, but prints nothing.
#[cold]
pub fn refuse(cause: impl std::fmt::Display) -> ! {
    fail(cause.to_string())
}

/// Ends the evaluation, whose entry point then returns `error`.
#[cold]
pub(crate) fn abort(error: Error) -> ! {
    if cfg!(panic = "unwind") {
        panic::resume_unwind(Box::new(Failure(error)))
    }
    panic!("{error}")
}
