//! Automatic differentiation for ordinary Rust.
