//! The least-squares error of a polynomial that is fitted to the sign function.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::Fields;

#[differentiable(compiled)]
fn squared_error(coefficients: &[f64], samples: usize) -> f64 {
    let mut total = 0.0;
    for i in 0..samples {
        let t = -1.0 + (2 * i) as f64 / (samples - 1) as f64;
        let mut residual = if t == 0.0 { 0.0 } else { t.signum() };
        let mut power = 1.0;
        for coefficient in coefficients {
            residual -= coefficient * power;
            power *= t;
        }
        total += residual * residual;
    }
    total / 2.0
}

pub const FUNCTIONS: Module = &[("primal", primal), ("gradient", gradient)];

fn read(input: Fields) -> Result<(Vec<f64>, usize)> {
    Ok((input.get("x")?, input.size("n", 2)?))
}

fn primal(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (x, n) = read(input)?;
    Ok(json!(timed!(clock, squared_error(black_box(&x), n))))
}

fn gradient(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (x, n) = read(input)?;
    let mut f = diff!(|x: &[f64]| squared_error(x, n)).prepare(&x)?;
    let (_, gradient) = timed!(clock, f.value_and_gradient(black_box(&x))?);
    Ok(json!(gradient))
}
