//! ndarray's arrays. A shadow is an array of the same kind, and floats are listed row by row.

mod access;
mod operators;
mod types;

pub use access::*;
pub use operators::*;
