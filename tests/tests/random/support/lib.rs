//! What every random program links to. The runner compiles it once.

pub mod helpers;
pub mod kernels;
pub mod verdict;
