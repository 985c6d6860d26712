//! The operations that the methods of other crates' arrays are, and the tables that say so.
#![allow(dead_code, unused_imports, reason = "not every library needs all")]

mod determinant;
mod factorisations;
mod functions;
mod kronecker;
mod reductions;
mod solves;
mod squares;
mod tables;

pub(crate) use ad_core::__private::dense::*;
pub(crate) use determinant::*;
pub(crate) use factorisations::*;
pub(crate) use functions::*;
pub(crate) use kronecker::*;
pub(crate) use reductions::*;
pub(crate) use solves::*;
pub(crate) use squares::square_side;
pub(crate) use tables::*;
