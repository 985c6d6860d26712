//! The same workloads in iterator style, with helpers. Each keeps its index loops' order.

pub mod learning;
pub mod numerics;
pub mod reductions;
