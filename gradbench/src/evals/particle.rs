//! Places a charge so that a charged particle lands at the origin.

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
use crate::vector::squared_distance;

const TIME_STEP: f64 = 0.1;
/// A particle that lands takes a few hundred steps, but one that is pushed upwards never stops.
const MAX_STEPS: usize = 10_000;

#[differentiable]
fn potential(x: [f64; 2], control: f64) -> f64 {
    let charges = [[10.0, 10.0 - control], [10.0, 0.0]];
    charges.iter().map(|charge| 1.0 / squared_distance(&x, charge).sqrt()).sum()
}

/// The squared distance from the origin at which the particle lands.
#[differentiable]
pub fn miss(control: f64, mode: Mode) -> f64 {
    let field = diff!(|x: [f64; 2]| potential(x, control));
    let (mut x, mut v) = ([0.0, 8.0], [0.75, 0.0]);
    for _ in 0..MAX_STEPS {
        let slope = inner_gradient(&field, x, mode);
        let next = [x[0] + TIME_STEP * v[0], x[1] + TIME_STEP * v[1]];
        if next[1] <= 0.0 {
            let landing: f64 = x[0] - v[0] * x[1] / v[1];
            return landing * landing;
        }
        x = next;
        v = [v[0] - TIME_STEP * slope[0], v[1] - TIME_STEP * slope[1]];
    }
    panic!("the particle does not land in {MAX_STEPS} steps")
}

/// The first letter is the mode of the outer derivative, and the second that of the inner.
pub const FUNCTIONS: Module = &[
    ("ff", |input, clock| solve(input, clock, Forward, Forward)),
    ("fr", |input, clock| solve(input, clock, Forward, Reverse)),
    ("rf", |input, clock| solve(input, clock, Reverse, Forward)),
    ("rr", |input, clock| solve(input, clock, Reverse, Reverse)),
];

fn solve(input: Fields, clock: &mut Clock, outer: Mode, inner: Mode) -> Result<Value> {
    let start: [f64; 1] = [input.get("w")?];
    let mut f = diff!(|w: [f64; 1]| miss(w[0], inner)).prepare(start)?;
    let [best] = timed!(
        clock,
        argmin(|[w]| miss(w, inner), |w| outer_gradient(&mut f, w, outer), black_box(start))
    );
    Ok(json!(best))
}
