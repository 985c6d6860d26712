//! The rule set: what was linked, what was changed at run time, and what relies on either.

mod by_type;
mod fault;
mod lifetimes;
mod linked;
mod listing;
mod rule;
pub(crate) mod session;
mod set;
mod view;
mod walk;

pub(crate) use by_type::ByType;
pub use fault::{Fault, FaultKind};
pub use lifetimes::{Inferred, Lifetimes};
#[cfg(not(target_family = "wasm"))]
pub use linked::CALL_SITES;
pub use linked::{CallSites, Linked};
pub use listing::{Listing, check, rules};
pub(crate) use rule::Code;
pub use rule::{Heading, Place, Rule, RuleKind, Standing, key_of};
pub use set::RuleSet;
pub(crate) use view::{Stamp, View};
pub(crate) use walk::{Answers, Edge, Walk};
pub use walk::{Choice, Own, Target};
