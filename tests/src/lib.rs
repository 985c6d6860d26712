//! Tests that span the crates of ad-host.
