//! The chaos game: a tree of methods, applied again and again to many particles.

mod branch;
mod render;
pub mod resolve;
mod shader;
mod tree;

pub use self::branch::{Branch, IntoBranch};
pub use self::render::View;
pub use self::tree::Tree;
