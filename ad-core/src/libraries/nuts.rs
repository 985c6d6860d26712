//! A prepared function is a log density for nuts-rs.

use std::collections::HashMap;

use nuts_rs::rand::Rng;
use nuts_rs::{CpuLogpFunc, CpuMathError, HasDims, LogpError};

use crate::{Error, Prepared, Program};

// A value that is not finite is no error here, and the sampler takes it for a divergence.
impl LogpError for Error {
    fn is_recoverable(&self) -> bool {
        false
    }
}

impl<P: Program<[f64], f64>> HasDims for Prepared<[f64], f64, P> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        ["unconstrained_parameter", "dim"].map(|name| (name.to_owned(), self.dim() as u64)).into()
    }
}

impl<P: Program<[f64], f64>> CpuLogpFunc for Prepared<[f64], f64, P> {
    type LogpError = Error;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.inputs()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, Error> {
        self.value_and_gradient_into(position, gradient)
    }

    fn expand_vector<R: Rng + ?Sized>(
        &mut self,
        _: &mut R,
        position: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}
