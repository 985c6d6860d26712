//! What an entry point can report.

use std::fmt;

use crate::{Fault, FunctionReport};

/// Why a derivative could not be computed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input has another shape than the one given to `prepare`.
    #[error("{}: {}, prepared with {}", .0.place(), .0.input, .0.tangent)]
    PreparedShape(Mismatch),
    /// A direction has another shape than the input.
    #[error("{}: {}, but the direction has {}", .0.place(), .0.input, .0.tangent)]
    DirectionShape(Mismatch),
    /// The evaluation reached something that has no derivative.
    #[error("cannot differentiate: {0}")]
    NoDerivative(String),
    /// A function that has `#[differentiable(compiled)]` cannot run in the compiled tier.
    #[error("a `#[differentiable(compiled)]` function cannot be compiled: {0}")]
    NotCompiled(FunctionReport),
    /// The rule set has these faults.
    #[error("{}", lines(.0))]
    Rules(Vec<Fault>),
    /// A seed has another shape than the result.
    #[error("{}: {}, but the seed has {}", .0.place_in("result"), .0.input, .0.tangent)]
    SeedShape(Mismatch),
    /// A slice has another length than the tangent that it is copied to.
    #[error("the tangent has {needed} numbers, but the slice has {given}")]
    FlatLength {
        /// The tangent's count of numbers.
        needed: usize,
        /// The slice's length.
        given: usize,
    },
}

fn lines(faults: &[Fault]) -> String {
    faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n")
}

/// The first place at which an input and a tangent differ in length or in variant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mismatch {
    path: String,
    input: String,
    tangent: String,
}

impl Mismatch {
    #[doc(hidden)]
    #[cold]
    pub fn new(input: impl fmt::Display, tangent: impl fmt::Display) -> Self {
        Self { path: String::new(), input: input.to_string(), tangent: tangent.to_string() }
    }

    /// Records that the mismatch lies under `step`, which is `.field` or `[index]`.
    #[doc(hidden)]
    #[cold]
    #[must_use]
    pub fn under(mut self, step: &str) -> Self {
        self.path.insert_str(0, step);
        self
    }

    /// The path from the input to the place, such as `layers[1].bias`.
    pub fn place(&self) -> String {
        self.place_in("input")
    }

    /// Says how a tangent that a rule gave for `whole` differs from it.
    pub(crate) fn describe(&self, whole: &str) -> String {
        format!("{whole}{}: {}, but its tangent has {}", self.path, self.input, self.tangent)
    }

    fn place_in(&self, whole: &str) -> String {
        match self.path.strip_prefix('.') {
            Some(path) if !path.starts_with(|c: char| c.is_ascii_digit()) => path.to_owned(),
            _ => format!("{whole}{}", self.path),
        }
    }
}
