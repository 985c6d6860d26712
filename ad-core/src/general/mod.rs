//! The general tier: each operation is done on a value and on its shadow, in program order.

mod any_items;
mod construct;
mod dynamic;
mod forward;
mod iterable;
mod iterate;
mod lift;
mod lockstep;
mod mode;
mod parts;
mod place;
mod resolve;
mod shadow;
mod watched;

pub use any_items::AnyItems;
pub use construct::*;
pub(crate) use dynamic::listed_as;
pub use dynamic::*;
pub(crate) use forward::Lanes;
pub use iterable::*;
pub use iterate::*;
pub use lift::*;
pub use lockstep::*;
pub use mode::*;
pub use parts::*;
pub use place::*;
pub use resolve::*;
pub use shadow::*;
pub use watched::{Fallible, MacroValue, address, macro_only_reads, same_variables};
