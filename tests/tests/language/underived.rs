//! Types with no derive: errors, markers and plain data.

use std::marker::PhantomData;

use ad::prelude::*;

check!(errors, plain_data, tables, markers, skipped);

enum Cause {
    Low,
    High(f64),
}

struct Failed {
    cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Above,
    Below,
}

type Outcome<T> = Result<T, Failed>;

#[differentiable]
fn kept(y: f64, side: Side) -> Outcome<f64> {
    if y > 2.0 {
        return Err(Failed { cause: Cause::High(y) });
    }
    if (y > 0.0) == (side == Side::Above) { Ok(y) } else { Err(Failed { cause: Cause::Low }) }
}

#[differentiable]
fn errors(x: &[f64]) -> f64 {
    let term = |y: f64, side: Side| match kept(y, side) {
        Ok(y) => y.sin(),
        Err(Failed { cause: Cause::High(y) }) => y * y,
        Err(_) => 0.0,
    };
    x.iter().map(|&y| term(y, Side::Above) + 2.0 * term(y, Side::Below)).sum()
}

struct Reading {
    time: f64,
    level: f64,
}

const READINGS: [Reading; 2] =
    [Reading { time: 1.0, level: 2.0 }, Reading { time: 2.0, level: 0.5 }];

struct Counter(u32);

impl Counter {
    fn draw(&mut self) -> f64 {
        self.0 += 1;
        f64::from(self.0)
    }
}

#[differentiable]
fn miss(rate: f64, reading: &Reading, counter: &mut Counter) -> f64 {
    (rate * reading.time - reading.level) * counter.draw()
}

#[differentiable]
fn plain_data(x: &[f64]) -> f64 {
    let mut counter = Counter(0);
    let scaled = |reading: &Reading| reading.level * x[1];
    miss(x[0], &READINGS[0], &mut counter) * READINGS.iter().map(scaled).sum::<f64>()
}

#[differentiable]
fn tables(x: &[f64]) -> f64 {
    let i = READINGS.partition_point(|reading| reading.time < x[0]);
    READINGS.each_ref().map(|reading| reading.level * x[1])[i]
}

struct Metre;

#[derive(Differentiable)]
struct Quantity<Unit>(f64, PhantomData<Unit>);

#[differentiable]
impl<Unit> Quantity<Unit> {
    fn squared(self) -> Self {
        Self(self.0 * self.0, PhantomData)
    }
}

#[differentiable]
fn markers(x: &[f64]) -> f64 {
    Quantity::<Metre>(x[0], PhantomData).squared().0
}

#[derive(Differentiable)]
struct Pulse {
    height: f64,
    #[ad(skip)]
    time: f64,
    #[ad(skip)]
    shape: fn(f64) -> f64,
}

fn bell(time: f64) -> f64 {
    (-time * time).exp()
}

#[differentiable]
fn skipped(x: &[f64]) -> f64 {
    let pulse = Pulse { height: x[0], time: 0.3, shape: bell };
    pulse.height
        * (pulse.shape)(0.1)
        * bell(pulse.time)
        * forced(x[1], bell)
        * forced(x[2], |time| time.cos())
}

#[differentiable]
fn forced(y: f64, #[ad(skip)] forcing: impl Fn(f64) -> f64) -> f64 {
    y * forcing(0.5)
}
