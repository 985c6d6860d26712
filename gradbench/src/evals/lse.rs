//! The logarithm of a sum of exponentials.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::Fields;

#[differentiable(compiled)]
pub fn log_sum_exp(x: &[f64]) -> f64 {
    let largest = x.iter().fold(f64::NEG_INFINITY, |largest, &x| largest.max(x));
    largest + x.iter().map(|x| (x - largest).exp()).sum::<f64>().ln()
}

pub const FUNCTIONS: Module = &[("primal", primal), ("gradient", gradient)];

fn read(input: Fields) -> Result<Vec<f64>> {
    input.list("x", input.length("x", 1)?)
}

fn primal(input: Fields, clock: &mut Clock) -> Result<Value> {
    let x = read(input)?;
    Ok(json!(timed!(clock, log_sum_exp(black_box(&x)))))
}

fn gradient(input: Fields, clock: &mut Clock) -> Result<Value> {
    let x = read(input)?;
    let mut f = diff!(log_sum_exp).prepare(&x)?;
    let (_, gradient) = timed!(clock, f.value_and_gradient(black_box(&x))?);
    Ok(json!(gradient))
}
