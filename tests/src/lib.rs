//! Tests that span the crates of ad-host.

pub mod check;
pub mod workloads;
