//! A float cannot be taken out of an error that may hold active values.

use std::error::Error;

use ad::prelude::*;

fn amount(error: &dyn Error) -> f64 {
    error.to_string().parse().unwrap_or(0.0)
}

#[differentiable]
fn recovered(error: &dyn Error) -> f64 {
    amount(error)
}

fn main() {}
