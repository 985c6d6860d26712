//! Options that are unknown, misplaced or in conflict.

use ad::prelude::*;

#[differentiable(fast)]
fn unknown(x: f64) -> f64 {
    x
}

#[differentiable(general, compiled)]
fn both(x: f64) -> f64 {
    x
}

#[inactive(general)]
fn on_inactive(x: f64) -> f64 {
    x
}

#[differentiable]
fn on_parameter(#[ad(constant)] x: f64) -> f64 {
    x
}

#[derive(Differentiable)]
struct OnField(#[ad(constant)] f64);

#[derive(Differentiable)]
#[ad(skip)]
struct OnType(f64);

#[derive(Differentiable)]
enum OnVariant {
    #[ad(skip)]
    Only(f64),
}

fn main() {
    let _ = (unknown(1.0), both(1.0), on_inactive(1.0), on_parameter(1.0));
    let _ = (OnField(1.0), OnType(1.0), OnVariant::Only(1.0));
}
