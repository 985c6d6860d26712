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
    /// A value holds floats that cannot be changed, such as those behind a shared reference.
    #[error("cannot step {place}: {cause}")]
    CannotStep {
        /// The path to them, such as `layers[1].bias`.
        place: String,
        /// What is in the way.
        cause: String,
    },
    /// Two tangents have different shapes.
    #[error("{}: {}, but the other has {}", .0.place_in("tangent"), .0.input, .0.tangent)]
    TangentShape(Mismatch),
    /// A buffer has another shape than the derivative that is written to it.
    #[error("{}: {}, but the buffer has {}", .0.place_in("derivative"), .0.input, .0.tangent)]
    BufferShape(Mismatch),
    /// A flat buffer has another length than the derivative that is written to it.
    #[error("the derivative has {needed} numbers, but the buffer has {given}")]
    BufferLength {
        /// The derivative's count of numbers.
        needed: usize,
        /// The buffer's length.
        given: usize,
    },
    /// The tape would take more than this many bytes, which is the function's limit.
    #[error("the tape would pass its limit of {0} bytes; raise it, or use `checkpointed_loop`")]
    TapeLimit(usize),
    /// There is not enough memory.
    #[error("cannot allocate {bytes} bytes for {what}")]
    TooLarge {
        /// What they were for.
        what: String,
        /// The size that was asked for, or `usize::MAX` if it is more.
        bytes: usize,
    },
    /// The branches at this input give an entry that the prepared sparsity pattern lacks.
    #[error(
        "this input gives an entry at row {row}, column {column}, outside the prepared pattern; \
         call `widen` with it"
    )]
    OutsidePattern {
        /// The entry's row.
        row: usize,
        /// Its column.
        column: usize,
    },
    /// The result has another count of floats than a sparse Jacobian has rows.
    #[error("result: {floats} floats, prepared with {prepared}")]
    ResultLength {
        /// The count at this input.
        floats: usize,
        /// The count at the one that it was prepared with.
        prepared: usize,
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
        place(whole, &self.path)
    }
}

/// A path as it is shown. It needs the name of the `whole` unless it starts with a field's.
pub(crate) fn place(whole: &str, path: &str) -> String {
    match path.strip_prefix('.') {
        Some(path) if !path.starts_with(|c: char| c.is_ascii_digit()) => path.to_owned(),
        _ => format!("{whole}{path}"),
    }
}
