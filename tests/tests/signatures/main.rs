//! Bounds, signatures and impl headers work as they are usually written.
#![allow(clippy::all, dead_code)]

#[path = "../common/mod.rs"]
mod common;

mod bounded_trait_parameters;
mod generic_impls_of_copy_traits;
mod hidden_lifetimes_and_callbacks;
mod restated_bound_and_bit_operators;
mod single_methods;
mod slices;
mod supertraits;
mod supertraits_elsewhere;
