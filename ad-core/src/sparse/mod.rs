//! Sparse Jacobians and Hessians.
//!
//! Each call records a tape and finds its pattern anew, so an entry is never silently left out.
//! The values then take one sweep for each colour.

mod colouring;
mod hessian;
mod jacobian;
mod matrix;
mod pattern;

pub use hessian::SparseHessian;
pub use jacobian::SparseJacobian;
pub use matrix::SparseMatrix;
pub(crate) use pattern::Pattern;

use crate::{Differentiable, Error};

crate::function::opaque_debug!(SparseHessian<X, Y, P>);
crate::function::opaque_debug!(SparseJacobian<X, Y, P>);

/// What a call does with the pattern that it finds.
#[derive(Clone, Copy)]
enum Use {
    Start,
    Check,
    Widen,
}

impl SparseMatrix {
    /// Gives whether the pattern has changed.
    fn take(&mut self, found: &Pattern, how: Use) -> Result<bool, Error> {
        *self = Self::zero(match how {
            Use::Check => return self.pattern.covers(found).map(|()| false),
            Use::Start => found.clone(),
            Use::Widen => self.pattern.united(found)?,
        });
        Ok(true)
    }
}

fn has_pattern(value: &impl Differentiable) -> Result<(), Error> {
    let cause = "the function returns an `Err` at this input, so it shows no sparsity pattern";
    if value.__is_failure() { Err(Error::NoDerivative(cause.to_owned())) } else { Ok(()) }
}
