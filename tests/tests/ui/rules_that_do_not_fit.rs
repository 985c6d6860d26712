//! A rule that does not fit its function.
use ad::prelude::*;

fn plain(x: f64) -> f64 {
    x
}

#[frule(plain)]
fn wrong_parameter(x: f32) -> (f64, impl Fn(f32) -> f64) {
    (x.into(), f64::from)
}

#[frule(plain)]
fn no_pushforward(x: f64) -> f64 {
    x
}

#[rrule(plain)]
fn pullback_that_returns(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dy| dy)
}

#[rrule(plain)]
fn generic<T>(x: T) -> (T, impl Fn(f64, Option<&mut f64>)) {
    (x, |_, _| ())
}

#[differentiable(frule = wrong_tangent)]
fn own(x: f64) -> f64 {
    x
}

fn wrong_tangent(x: f64) -> (f64, impl Fn(f64) -> Vec<f64>) {
    (x, |dx| vec![dx])
}

#[differentiable(rrule = borrowing)]
fn first(x: &[f64]) -> f64 {
    x[0]
}

fn borrowing(x: &[f64]) -> (f64, impl Fn(f64, Option<&mut [f64]>)) {
    (x[0], |dy, dx| dx.unwrap()[x.len() - 1] += dy)
}

fn main() {
    let _ = ad::rules::forward_rule!(plain, |x: f64, y: f64| (x + y, |dx, dy| dx + dy));
    let _ = ad::rules::reverse_rule!(plain, |x| (x, |_, _| ()));
}
