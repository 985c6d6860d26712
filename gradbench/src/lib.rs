#![doc = include_str!("../README.md")]

mod clock;
mod evals;
mod fields;
mod minimise;
mod mode;
#[cfg(test)]
mod nesting_tests;
mod protocol;
mod vector;

pub use protocol::serve;

/// An error's text goes into the reply.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
