//! Values that are the same in each trip, and those that only seem to be.

use std::cell::Cell;
use std::ops::{Deref, Div, Index};

use ad::prelude::*;

use crate::size;

crate::cases! {
    is_right, compiled: true;
    unchanged, changed, not_always_read, field_behind_deref, hidden_unique_references, cells
}

#[differentiable]
fn unchanged(x: &[f64]) -> f64 {
    let (own, mut sum) = (x.to_vec(), x[0]);
    for j in 0..3 {
        for i in j..size(x.len()) {
            sum += own[j] / x[j + 1] * -own[5] * x[i];
        }
    }
    sum
}

#[differentiable]
fn changed(x: &[f64]) -> f64 {
    let mut step = 1.0;
    let (mut own, mut sum) = (x.to_vec(), x[0]);
    for i in 0..size(x.len()) {
        sum += own[3] * step * x[i] / own.len() as f64;
        own[i] *= 0.5;
        own.push(1.0);
        step += 0.25;
    }
    sum
}

#[differentiable]
fn not_always_read(x: &[f64]) -> f64 {
    let (own, mut sum) = (x.to_vec(), x[0]);
    for i in 0..size(x.len()) {
        if i == 63 || i >= own.len() - 20.min(own.len()) {
            break;
        }
        sum += own[19] * x[i];
    }
    for i in 64..size(x.len()) {
        sum += x[70] * x[i];
    }
    sum
}

struct Rate {
    now: f64,
}

impl Rate {
    fn itself(&mut self) -> &mut Self {
        self
    }

    fn raise(&mut self) {
        self.now += 0.25;
    }
}

struct Wrapper(Rate);

impl Deref for Wrapper {
    type Target = Rate;
    fn deref(&self) -> &Rate {
        &self.0
    }
}

#[differentiable]
fn field_behind_deref(x: &[f64]) -> f64 {
    let mut rate = Wrapper(Rate { now: 1.0 });
    let mut sum = x[0];
    for i in 0..size(x.len()) {
        sum += rate.now * x[i];
        rate.0.now += 0.25;
    }
    sum
}

type Lent<'a> = &'a mut Rate;

#[differentiable]
fn hidden_unique_references(x: &[f64]) -> f64 {
    let mut rate = Rate { now: 1.0 };
    let mut sum = x[0];
    let lent = rate.itself();
    for i in 0..size(x.len()) {
        sum += lent.now * x[i];
        lent.raise();
    }
    sum + through_alias(x, &mut Rate { now: 1.0 })
}

#[differentiable]
fn through_alias(x: &[f64], #[ad(skip)] lent: Lent<'_>) -> f64 {
    let mut sum = 0.0;
    for i in 0..size(x.len()) {
        sum += lent.now * x[i];
        lent.now += 0.25;
    }
    sum
}

struct Clock(Cell<usize>);

impl Div<f64> for &Clock {
    type Output = f64;
    fn div(self, by: f64) -> f64 {
        self.0.get() as f64 / by
    }
}

impl Index<usize> for Clock {
    type Output = f64;
    fn index(&self, i: usize) -> &f64 {
        &[1.0, 2.0, 3.0][(i + self.0.get()) % 3]
    }
}

#[differentiable]
fn cells(x: &[f64]) -> f64 {
    let clock = Clock(Cell::new(0));
    let mut sum = x[0];
    let seen = &clock;
    for i in 0..size(x.len()) {
        sum += seen / 8.0 * x[i] + seen[0] * x[i + 1];
        clock.0.set(i);
    }
    sum
}
