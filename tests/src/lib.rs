//! Tests that span the crates of ad-host.

pub mod check;
mod corpus;
pub mod rustc;
pub mod timing;
pub mod workloads;
