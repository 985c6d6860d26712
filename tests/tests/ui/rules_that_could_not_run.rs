//! A rule that no call could use, or could use safely.
use std::ops::Mul;

use ad::prelude::*;

#[derive(Differentiable)]
struct Length(f64);

impl Mul<f64> for Length {
    type Output = f64;
    fn mul(self, factor: f64) -> f64 {
        self.0 * factor
    }
}

impl From<f64> for Length {
    fn from(x: f64) -> Self {
        Self(x)
    }
}

#[frule(<Length as Mul<f64>>::mul)]
fn for_an_operator(length: Length, factor: f64) -> (f64, impl Fn(LengthTangent, f64) -> f64) {
    (length * factor, |d, _| d.0)
}

#[frule(<Length as From<f64>>::from)]
fn for_a_conversion(x: f64) -> (Length, impl Fn(f64) -> LengthTangent) {
    (Length(x), LengthTangent)
}

struct Settings(f64);

fn plain(x: f64, settings: &Settings) -> f64 {
    x * settings.0
}

#[frule(plain)]
fn skipping(x: f64, #[ad(skip)] settings: &Settings) -> (f64, impl Fn(f64) -> f64) {
    (plain(x, settings), |dx| plain(dx, settings))
}

#[differentiable(open)]
fn caller(x: f64) -> f64 {
    plain(x, &Settings(2.0))
}

fn named(x: f64) -> (f64, impl Fn(f64) -> f64) {
    (x, |dx| dx)
}

fn main() {
    let _ = ad::rules::forward_rule!(caller, named);
}
