//! Derivative rules for the standard library, for `ad-host`. Depend on that crate instead.
//!
//! Each file is a table for one family of types. A method that only reads, and returns no floats,
//! needs no entry.

mod array;
mod cell;
mod checkpoint;
mod compare;
mod constants;
mod cow;
#[cfg(feature = "dense")]
mod dense;
mod deque;
mod entry;
mod float;
mod flow;
mod from_fn;
#[doc(hidden)]
pub mod functions;
mod growable;
mod heap;
mod implicit;
mod iterator;
#[doc(hidden)]
pub mod libraries;
mod map;
mod nested;
mod option;
mod order;
mod pair;
mod pointer;
mod pullbacks;
mod range;
#[cfg(test)]
mod reference;
mod result;
mod slice;
pub mod special;
mod split;
mod underived;
mod value;
mod vec;

pub use checkpoint::checkpointed_loop;
pub use float::described::slopes_of;
pub use implicit::{implicit_fixed_point, implicit_root};

/// Returns its argument as a constant: no derivative flows through the result.
#[ad_macros::inactive(crate = ::ad_core)]
#[inline]
pub fn stop_gradient<T>(value: T) -> T {
    value
}
