//! The compiled tier: what a function's generated forward and reverse halves run on.
//!
//! Everything here accepts any type, so that the generated code type-checks whenever the general
//! tier's does. Whether it would also be right is decided by a [`Survey`] before it runs.

mod borrowed;
mod callback;
mod chain;
mod checks;
mod cotangent;
mod eager;
mod fallible;
mod kind;
mod locate;
mod reverse;
mod route;
mod stack;
mod survey;

pub use borrowed::*;
pub use callback::*;
pub use chain::*;
pub use checks::*;
pub use cotangent::*;
pub use eager::*;
pub use fallible::*;
pub use kind::*;
pub use locate::*;
pub use reverse::*;
pub use route::*;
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
    /// Find the place that a getter's result stands for.
    pub const LOCATE: u8 = 4;
}
