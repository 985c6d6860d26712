#![doc = include_str!("../README.md")]

mod array;
mod chaos;
mod device;
mod error;
mod method;
mod ops;
mod shape;
mod wgsl;

#[doc(no_inline)]
pub use ad::kernel;
pub use array::GpuArray;
pub use chaos::{Branch, IntoBranch, Tree, View, resolve};
pub use device::{Counters, Gpu};
pub use error::{Error, ErrorKind};
pub use method::{Input, Method};

/// What [`method!`] needs. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use ad::kernel::Kernel;

    pub use crate::method::{Value, method};
}
