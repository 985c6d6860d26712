//! Derivative rules for the standard library, for ad-host.
