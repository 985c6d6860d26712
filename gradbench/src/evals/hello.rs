//! The square of a number.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::Fields;

#[differentiable(compiled)]
fn square(x: f64) -> f64 {
    x * x
}

pub const FUNCTIONS: Module = &[("square", primal), ("double", derivative)];

fn read(input: Fields) -> Result<f64> {
    Ok(input.0.as_f64().ok_or("`input` must be a number")?)
}

fn primal(input: Fields, clock: &mut Clock) -> Result<Value> {
    let x = read(input)?;
    Ok(json!(timed!(clock, square(black_box(x)))))
}

fn derivative(input: Fields, clock: &mut Clock) -> Result<Value> {
    let x = read(input)?;
    let mut f = diff!(square).prepare(x)?;
    let (_, slope) = timed!(clock, f.value_and_gradient(black_box(x))?);
    Ok(json!(slope))
}
