//! Operations on other crates' arrays, stated once for all of them.
//!
//! An array is seen as a list of floats, in the order in which its library iterates. An
//! [`Operation`] is a function of two such lists, and serves every mode and both tiers.

mod dual;
mod entrywise;
mod filling;
mod floats;
mod formula;
mod operation;
mod operators;
mod places;
mod product;
mod recorded;
mod shadowed;
mod strides;
mod tangents;
mod views;

pub use dual::Dual;
pub use entrywise::*;
pub use filling::*;
pub use floats::*;
pub use formula::*;
pub use operation::*;
#[allow(unused_imports, reason = "not every library needs all")]
pub(crate) use operators::*;
pub use places::*;
pub use product::*;
pub use recorded::*;
pub use shadowed::*;
pub use strides::*;
#[allow(unused_imports, reason = "not every library needs all")]
pub(crate) use tangents::*;
pub use views::*;
