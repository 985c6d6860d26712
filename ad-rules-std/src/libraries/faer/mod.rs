//! The methods of faer's matrices, columns and rows.

mod arithmetic;
mod linear_algebra;
mod views;

/// `f32` or `f64`, as faer sees it.
pub trait Real: crate::dense::Floating + faer::traits::RealField {}

impl Real for f32 {}
impl Real for f64 {}
