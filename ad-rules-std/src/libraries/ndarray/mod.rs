//! The methods of ndarray's arrays.

mod arithmetic;
mod closures;
mod construction;
mod views;
