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

use crate::tape::Detector;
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

/// A matrix, with the pattern that the last call found and the buffers of that search.
struct Detected {
    detector: Detector,
    found: Pattern,
    matrix: SparseMatrix,
}

impl Detected {
    fn new(columns: usize) -> Self {
        let matrix = SparseMatrix::zero(Pattern { columns, ..Pattern::default() });
        Self { detector: Detector::default(), found: Pattern::default(), matrix }
    }

    /// Runs `detect`, and gives whether the matrix has a new pattern.
    fn update(
        &mut self,
        how: Use,
        detect: impl FnOnce(&mut Detector, &mut Pattern) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Self { detector, found, matrix } = self;
        detect(detector, found)?;
        *matrix = SparseMatrix::zero(match how {
            Use::Check => return matrix.pattern.covers(found).map(|()| false),
            Use::Start => found.clone(),
            Use::Widen => matrix.pattern.united(found)?,
        });
        Ok(true)
    }
}

fn has_pattern(value: &impl Differentiable) -> Result<(), Error> {
    let cause = "the function returns an `Err` at this input, so it shows no sparsity pattern";
    if value.__is_failure() { Err(Error::NoDerivative(cause.to_owned())) } else { Ok(()) }
}
