//! The methods of nalgebra's matrices and rotations.

mod arithmetic;
mod construction;
mod geometry;
mod linear_algebra;
mod views;

/// `f32` or `f64`, as nalgebra sees it.
pub trait Real: crate::dense::Floating + nalgebra::RealField {}

impl Real for f32 {}
impl Real for f64 {}
