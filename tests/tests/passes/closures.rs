//! Closures that capture nothing, given to generic functions.

use std::any::Any;

use ad::prelude::*;

use crate::size;

crate::cases! { is_right, compiled: true; harmless_bounds }
crate::cases! { declines, compiled: false; static_bound, implied_static_bound, pointer }

#[differentiable]
fn sum_of<F>(x: &[f64], f: F) -> f64
where
    F: Fn(f64) -> f64 + Copy + Send + Sync,
{
    let mut sum = x[0];
    for i in 0..size(x.len()) {
        sum += f(x[i]);
    }
    sum
}

#[differentiable]
fn harmless_bounds(x: &[f64]) -> f64 {
    let named = |a: f64| a * a;
    sum_of(x, |a| a.sin() * a) + sum_of(x, named)
}

#[differentiable]
fn lasting(f: impl Fn(f64) -> f64 + 'static, a: f64) -> f64 {
    f(a)
}

#[differentiable]
fn static_bound(x: &[f64]) -> f64 {
    lasting(|a| a.sin() * a, x[0])
}

#[differentiable]
fn identifiable<F>(f: F, a: f64) -> f64
where
    F: Fn(f64) -> f64 + Any,
{
    f(a)
}

#[differentiable]
fn implied_static_bound(x: &[f64]) -> f64 {
    identifiable(|a| a.sin() * a, x[0])
}

#[differentiable]
fn both(f: fn(f64) -> f64, g: impl Fn(f64) -> f64, a: f64) -> f64 {
    f(g(a))
}

#[differentiable]
fn pointer(x: &[f64]) -> f64 {
    both(|a| a.sin(), |a| a * a, x[0])
}
