//! Workloads with known values and gradients, in one table for the tests and the benchmarks.
//!
//! There are eleven, and three of them again in another loop order. Each is written with index
//! loops, and again in [`iterators`]. Sizes are run-time values, so neither a plain function nor
//! its derivative is specialised to them.

#![allow(
    clippy::needless_range_loop,
    clippy::manual_memcpy,
    reason = "the workloads measure index loops, in a fixed order"
)]

pub mod cases;
pub mod inputs;
pub mod iterators;
pub mod learning;
pub mod numerics;
pub mod reductions;

/// How a workload's loops are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Index loops over flat slices.
    Indices,
    /// Iterator chains, helpers on sub-slices, small structs and vectors of vectors.
    Iterators,
}

impl Spelling {
    /// The name in test output and in the benchmarks' tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Indices => "indices",
            Self::Iterators => "iterators",
        }
    }
}

/// A workload's name and its reference figures at scale 1, which hold to [`Case::TOLERANCE`].
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The name in test output and in the benchmarks' tables.
    pub name: &'static str,
    /// Which of the workload's two functions this is.
    pub spelling: Spelling,
    /// The function's value at the workload's input.
    pub value: f64,
    /// The Euclidean norm of the gradient there, over all active inputs.
    pub gradient_norm: f64,
}

impl Case {
    /// The relative error that a different order of summation may cause.
    pub const TOLERANCE: f64 = 1e-12;
}

/// Something done to each workload. A closure would not do, as the input types differ.
pub trait Visitor {
    /// Receives one spelling of one workload: `function` is `plain` differentiated, and `flatten`
    /// lists a gradient's entries, in an order that both spellings share.
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        input: &X,
        function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        plain: impl Fn(&X) -> f64,
        flatten: impl Fn(&X::Tangent) -> Vec<f64>,
    );
}

/// Calls a macro with the names of the workloads, each of which is a function in [`cases`].
#[macro_export]
macro_rules! with_workloads {
    ($callback:ident) => {
        $callback! {
            sum sum_sin sin_cos_exp dot rosenbrock heat nbody cholesky mlp gmm lstm
            heat_copy cholesky_rows gmm_rows
        }
    };
}

/// Shows both spellings of every workload to `visitor`, at scale 1.
pub fn visit_all(visitor: &mut impl Visitor) {
    macro_rules! visit {
        ($($name:ident)*) => { $(cases::$name(visitor, 1);)* };
    }
    with_workloads!(visit);
}
