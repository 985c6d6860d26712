//! Special functions that any differentiated code can call.
//!
//! The feature `libm` adds the error, gamma and Bessel functions of the crate of that name. It also
//! lets an open function call any of that crate's `f32` and `f64` functions directly.

mod logistic;
mod precision;
#[cfg(feature = "libm")]
mod psi;
#[cfg(feature = "libm")]
mod slopes;
mod softmax;
#[cfg(feature = "libm")]
mod wrappers;

pub use self::logistic::{sigmoid, softplus};
pub use self::precision::Float;
pub(crate) use self::precision::{add, product};
#[cfg(feature = "libm")]
pub(crate) use self::psi::digamma;
pub use self::softmax::log_sum_exp;
#[cfg(feature = "libm")]
pub use self::wrappers::*;
