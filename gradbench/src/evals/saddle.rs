//! A saddle point, by a minimisation around a maximisation.

use std::hint::black_box;

use ad::prelude::*;
use serde_json::{Value, json};

use super::Module;
use crate::Result;
use crate::clock::{Clock, timed};
use crate::fields::Fields;
use crate::minimise::argmin;
use crate::mode::Mode::{self, Forward, Reverse};
use crate::mode::{inner_gradient, outer_gradient};
use crate::vector::squared_norm;

#[differentiable]
fn payoff(p: [f64; 2], q: [f64; 2]) -> f64 {
    squared_norm(&p) - squared_norm(&q)
}

/// The `q` that maximises the payoff.
#[differentiable]
fn best_reply(p: [f64; 2], start: [f64; 2], mode: Mode) -> [f64; 2] {
    let loss = diff!(|q: [f64; 2]| -payoff(p, q));
    argmin(|q| loss.value(q).unwrap(), |q| inner_gradient(&loss, q, mode), start)
}

#[differentiable]
pub fn best_payoff(p: [f64; 2], start: [f64; 2], mode: Mode) -> f64 {
    payoff(p, best_reply(p, start, mode))
}

/// The first letter is the mode of the outer derivative, and the second that of the inner.
pub const FUNCTIONS: Module = &[
    ("ff", |input, clock| solve(input, clock, Forward, Forward)),
    ("fr", |input, clock| solve(input, clock, Forward, Reverse)),
    ("rf", |input, clock| solve(input, clock, Reverse, Forward)),
    ("rr", |input, clock| solve(input, clock, Reverse, Reverse)),
];

fn solve(input: Fields, clock: &mut Clock, outer: Mode, inner: Mode) -> Result<Value> {
    let start: [f64; 2] = input.array("start")?;
    let mut f = diff!(|p: [f64; 2]| best_payoff(p, start, inner)).prepare(start)?;
    let saddle = timed!(clock, {
        let gradient = |p| outer_gradient(&mut f, p, outer);
        let p = argmin(|p| best_payoff(p, start, inner), gradient, black_box(start));
        [p, best_reply(p, start, outer)]
    });
    Ok(json!(saddle.as_flattened()))
}
