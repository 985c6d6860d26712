//! Tools for tests: of a rule, of a tangent type and of a gradient.
//!
//! `call` is the only part of the rule test that is generic. It turns a call into a function of
//! lists of numbers, on which `rule` works.

pub(crate) mod call;
pub mod conformance;
mod differences;
mod directions;
mod failure;
mod floats;
mod gradient;
mod laws;
pub(crate) mod peek;
mod rule;
mod selection;

pub use failure::{Failure, FailureKind};
pub use gradient::{Point, check_gradient, check_gradient_within};
pub use laws::test_tangent;
pub use selection::Tested;

pub use crate::function::sweeps::{Sweeps, count_sweeps};
