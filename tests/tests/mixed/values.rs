//! The kinds of arguments and results that cross.

use std::collections::HashMap;

use ad::prelude::*;

use crate::squares;

crate::cases! {
    steps: true;
    below_a_map, changed_later, in_place, resized, structs, variants, narrow, generic, skipped,
    constant_call, behind_an_object, around_an_inner_derivative
}

#[differentiable]
fn below_a_map(x: &[f64]) -> f64 {
    let mut parts = HashMap::new();
    parts.insert("all", squares(x));
    parts.insert("tail", squares(&x[1..]));
    parts["all"] * parts["tail"]
}

#[differentiable]
fn products(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b.sin()).collect()
}

#[differentiable(general)]
fn changed_later(x: &[f64]) -> f64 {
    let mut own = vec![x[0] * x[1], 2.0, x[2], x[2]];
    let first = products(&own, &own);
    own[0] = x[3];
    own[2] = 5.0;
    let second = products(&own, &[1.0, 2.0, 3.0]);
    drop(own);
    first[0] * second[0] + first[2] * first[3] + second[1]
}

#[differentiable]
fn smooth(from: &[f64], to: &mut [f64], calls: &mut usize, last: &mut f64) {
    *calls += 1;
    for i in 1..from.len() {
        to[i] = from[i - 1] * from[i] + 0.5 * to[i];
        *last *= to[i];
    }
}

#[differentiable(general)]
fn in_place(x: &[f64]) -> f64 {
    let (mut u, mut v, mut calls, mut last) = (x.to_vec(), [0.25; 4], 0, 1.0);
    smooth(&u, &mut v, &mut calls, &mut last);
    smooth(&v, &mut u, &mut calls, &mut last);
    u[0] * u[3] + v[2] * last * calls as f64
}

#[differentiable]
fn grow(values: &mut Vec<f64>, by: usize) {
    for i in 0..by {
        values.push(values[i] * values[i + 1]);
    }
}

#[differentiable]
fn shrink(values: &mut Vec<f64>, replaced: &mut Vec<f64>) -> f64 {
    let mut product = 1.0;
    while values.len() > 2 {
        product *= values.pop().unwrap();
    }
    *replaced = vec![replaced[0] * product];
    product
}

#[differentiable(general)]
fn resized(x: &[f64]) -> f64 {
    let (mut values, mut other) = (x.to_vec(), x.to_vec());
    grow(&mut values, 2);
    let grown = values[5];
    shrink(&mut values, &mut other) * grown + values[1] * other[0]
}

#[derive(Differentiable)]
struct Layer {
    rows: Vec<Vec<f64>>,
    bias: Box<f64>,
    order: Vec<usize>,
}

#[differentiable]
impl Layer {
    fn outer(x: &[f64]) -> Self {
        let rows = x.iter().map(|a| x.iter().map(|b| a * b).collect()).collect();
        Self { rows, bias: Box::new(x[0]), order: vec![2, 0] }
    }

    fn apply(&self, x: &[f64]) -> (f64, [f64; 2]) {
        let mut out = [*self.bias; 2];
        for i in 0..2 {
            out[i] += self.rows[self.order[i]][1] * x[i];
        }
        (out[0] * out[1], out)
    }

    fn decay(&mut self, rate: f64) {
        for i in 0..self.rows.len() {
            self.rows[i][1] *= rate;
        }
    }
}

#[differentiable(general)]
fn structs(x: &[f64]) -> f64 {
    let mut layer = Layer::outer(x);
    layer.decay(x[3]);
    let (product, out) = layer.apply(x);
    product + out[1] * layer.rows[3][3]
}

#[derive(Differentiable)]
enum State {
    Empty,
    One(f64),
    Two(f64, f64),
}

#[differentiable]
fn feed(state: &mut State, x: &[f64]) -> Result<f64, &'static str> {
    for &entry in x {
        *state = match *state {
            State::Empty => State::One(entry),
            State::One(a) => State::Two(a * entry, entry),
            State::Two(a, b) => State::One(a * b + entry),
        };
    }
    Ok(x[0])
}

#[differentiable]
fn advance(state: &mut State, x: Vec<f64>) -> Option<f64> {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i] * x[0];
    }
    *state = match *state {
        State::Empty => State::One(total),
        State::One(a) => State::Two(a * total, total),
        State::Two(a, b) => State::One(a * b + total),
    };
    if total > 0.0 { Some(total) } else { None }
}

#[differentiable(general)]
fn variants(x: &[f64]) -> f64 {
    let mut state = State::Empty;
    let mut total = feed(&mut state, &x[..1]).unwrap();
    for start in 0..3 {
        total += advance(&mut state, x[start..].to_vec()).unwrap_or(1.0);
    }
    match state {
        State::Two(a, b) => total * a + b,
        _ => panic!("it has been advanced three times"),
    }
}

#[differentiable]
fn weighted(x: &[f64], weights: &[f32]) -> Result<f64, &'static str> {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i] * x[i] * weights[i] as f64;
    }
    if total.is_nan() { Err("no number") } else { Ok(total) }
}

#[differentiable(general)]
fn narrow(x: &[f64]) -> f64 {
    weighted(x, &[0.5, 2.0, 1.5, 1.0]).unwrap()
}

#[differentiable]
fn power_sum<T: Copy + std::ops::Mul<Output = T>, const N: usize>(x: [T; N]) -> T {
    let mut product = x[0];
    for i in 0..N {
        product = product * x[i];
    }
    product
}

#[differentiable(general)]
fn generic(x: &[f64]) -> f64 {
    power_sum([x[0], x[1], x[2]]) * power_sum([x[3], 2.0])
}

#[differentiable]
fn scaled(x: &[f64], #[ad(skip)] by: f64, #[ad(skip)] log: &mut Vec<String>) -> f64 {
    log.push(format!("{by}"));
    x.iter().map(|a| a * a * by).sum()
}

#[differentiable(general)]
fn skipped(x: &[f64]) -> f64 {
    let mut log = Vec::new();
    let total = scaled(x, 3.0, &mut log);
    assert_eq!(log, ["3"]);
    total
}

#[differentiable(general)]
fn constant_call(x: &[f64]) -> f64 {
    let mut own = x.to_vec();
    let before = squares(&own);
    own.fill(2.0);
    grow(&mut own, 1);
    before * squares(&own) * squares(x) + own[4]
}

#[differentiable]
trait Energy {
    fn energy(&self, x: &[f64]) -> f64;

    fn total(&self, x: &[f64]) -> f64 {
        (1..x.len()).map(|end| self.energy(&x[..end])).sum()
    }
}

#[derive(Differentiable)]
struct Spring(f64);

#[differentiable]
impl Energy for Spring {
    fn energy(&self, x: &[f64]) -> f64 {
        x.iter().map(|a| self.0 * a * a).sum()
    }
}

#[differentiable]
fn behind_an_object(x: &[f64]) -> f64 {
    let terms: Vec<Box<dyn Energy>> = vec![Box::new(Spring(x[0])), Box::new(Spring(2.0))];
    terms[0].energy(x) * terms[1].total(x)
}

#[differentiable]
fn around_an_inner_derivative(x: &[f64]) -> f64 {
    let scale = squares(x);
    let inner = diff!(|t: f64| squares(&[t * scale, x[1] * t * t]));
    squares(&[inner.value_and_gradient(x[0]).unwrap().1, x[2]])
}
