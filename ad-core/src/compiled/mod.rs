//! The compiled tier: what a function's generated forward and reverse halves run on.
//!
//! Everything here accepts any type, so that the generated code type-checks whenever the general
//! tier's does. Whether it would also be right is decided by a [`Survey`] before it runs.

mod borrowed;
mod callback;
mod chain;
mod checks;
mod contiguous;
mod cotangent;
mod eager;
mod fallible;
mod inlined;
mod kind;
mod lean;
mod locate;
mod reverse;
mod room;
mod route;
mod stack;
mod stencil;
mod strips;
mod survey;
mod walk;
mod wide;

pub use borrowed::*;
pub use callback::*;
pub use chain::*;
pub use checks::*;
pub use contiguous::*;
pub use cotangent::*;
pub use eager::*;
pub use fallible::*;
pub use inlined::*;
pub use kind::*;
pub use lean::*;
pub use locate::*;
pub use reverse::*;
pub use room::*;
pub use route::*;
pub use stack::*;
pub use stencil::*;
pub use strips::*;
pub use survey::*;
pub use walk::*;
pub use wide::*;

/// `Default`, `Clone` and `Copy` for a record whose type parameters only mark it.
macro_rules! phantom_record {
    ([$($generics:tt)*] $type:ty = $default:expr) => {
        impl<$($generics)*> Default for $type {
            #[inline(always)]
            fn default() -> Self {
                $default
            }
        }

        impl<$($generics)*> Clone for $type {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $type {}
    };
}
pub(crate) use phantom_record;

/// What a generated body is asked to do. It is one function, so that its parts share types.
pub mod phase {
    /// Run the user's code, and record what the reverse half needs.
    pub const FORWARD: u8 = 0;
    /// Propagate cotangents, with plain products and vector instructions.
    pub const REVERSE: u8 = 1;
    /// The same a trip at a time, with products in which zero wins. It is run only if `REVERSE`
    /// gave a NaN, or cannot run.
    pub const GUARDED: u8 = 2;
    /// Check that the types allow this tier.
    pub const SURVEY: u8 = 3;
    /// Find the place that a getter's result stands for.
    pub const LOCATE: u8 = 4;
}
