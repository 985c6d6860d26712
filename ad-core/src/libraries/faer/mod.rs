//! faer's matrices of `f32` and `f64`. A shadow holds a matrix of the same kind, and floats are
//! listed column by column.

mod factors;
mod operators;
mod tangents;
mod types;

pub use operators::*;
pub use types::{Beside, Faced};
