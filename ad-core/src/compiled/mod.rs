//! The compiled tier: what a function's generated forward and reverse halves run on.
//!
//! Everything here accepts any type, so that the generated code type-checks whenever the general
//! tier's does. Whether it would also be right is decided by a [`Survey`] before it runs.

mod cotangent;
mod kind;
mod reverse;
mod stack;
mod survey;

pub use cotangent::*;
pub use kind::*;
pub use reverse::*;
pub use stack::*;
pub use survey::*;

/// What a generated body is asked to do. It is one function, so that its parts share types.
pub mod phase {
    /// Run the user's code, and record what the reverse half needs.
    pub const FORWARD: u8 = 0;
    /// Propagate cotangents, with plain products.
    pub const REVERSE: u8 = 1;
    /// The same, with products in which zero wins. It is run only if `REVERSE` gave a NaN.
    pub const GUARDED: u8 = 2;
    /// Check that the types allow this tier.
    pub const SURVEY: u8 = 3;
}
