//! nalgebra's matrices of `f32` and `f64`. A shadow is a matrix of the same kind, and floats are
//! listed column by column.

mod factors;
mod geometry;
mod operators;
mod types;

pub use factors::Side;
pub use geometry::*;
pub use operators::*;
