//! A chain of differential equations, solved by the classical Runge-Kutta method.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::Fields;

/// Writes the system's right-hand side at `y + step * direction` to `slope`.
#[differentiable]
fn slope_ahead(x: &[f64], y: &[f64], step: f64, direction: &[f64], slope: &mut [f64]) {
    slope[0] = x[0];
    for i in 1..x.len() {
        slope[i] = x[i] * (y[i - 1] + step * direction[i - 1]);
    }
}

/// The state at time 2, from a state of zero at time 0.
#[differentiable(compiled)]
fn solve(x: &[f64], steps: usize) -> Vec<f64> {
    let n = x.len();
    let h = 2.0 / steps as f64;
    let mut y = vec![0.0; n];
    let (mut k1, mut k2, mut k3, mut k4) = (y.clone(), y.clone(), y.clone(), y.clone());
    for _ in 0..steps {
        k1[0] = x[0];
        for i in 1..n {
            k1[i] = x[i] * y[i - 1];
        }
        slope_ahead(x, &y, h / 2.0, &k1, &mut k2);
        slope_ahead(x, &y, h / 2.0, &k2, &mut k3);
        slope_ahead(x, &y, h, &k3, &mut k4);
        for i in 0..n {
            y[i] += h / 6.0 * (k1[i] + 2.0 * k2[i] + 2.0 * k3[i] + k4[i]);
        }
    }
    y
}

pub const FUNCTIONS: Module = &[("primal", primal), ("gradient", gradient)];

fn read(input: Fields) -> Result<(Vec<f64>, usize)> {
    Ok((input.list("x", input.length("x", 1)?)?, input.size("s", 1)?))
}

fn primal(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (x, steps) = read(input)?;
    Ok(json!(timed!(clock, solve(black_box(&x), steps))))
}

fn gradient(input: Fields, clock: &mut Clock) -> Result<Value> {
    let (x, steps) = read(input)?;
    let mut f = diff!(|x: &[f64]| solve(x, steps)[x.len() - 1]).prepare(&x)?;
    let (_, gradient) = timed!(clock, f.value_and_gradient(black_box(&x))?);
    Ok(json!(gradient))
}
