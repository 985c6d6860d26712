//! A call from the general tier to a compiled function, as one step of the linear tape.
//!
//! The step lists the floats of the arguments, so it costs their size whatever the callee reads. A
//! [`Budget`] keeps that cost in proportion to the callee's work.

mod budget;
mod callee;
mod calls;
mod records;
mod verdict;

use self::budget::Budget;
pub use self::callee::Callee;
pub(crate) use self::calls::{CallId, Calls};
pub(crate) use self::verdict::{Examination, examine, verdict};
