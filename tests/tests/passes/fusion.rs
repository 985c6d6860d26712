//! A `map` that is joined with the closure after it.

use ad::prelude::*;

use crate::size;

crate::cases! {
    is_right, compiled: true;
    chains, shadowed_names, named_maps, body_that_starts_like_a_statement, pattern_with_ref
}
crate::cases! { declines, compiled: false; users_iter_and_map }

#[differentiable]
fn chains(x: &[f64]) -> f64 {
    let mut sum =
        (0..size(x.len())).map(|i| x[i] * x[i + 1]).map(|a| a * a).fold(x[0], |s, a| s + a);
    x.iter().zip(&x[1..]).map(|(a, b)| (a * b, a - b)).for_each(|(p, q)| sum += p * q);
    sum
}

#[differentiable]
fn shadowed_names(x: &[f64]) -> f64 {
    let (a, s) = (x[0], x[1]);
    let hidden: f64 = x.iter().map(|a| a * a).map(|b| b * a).sum();
    let swapped: f64 = x.iter().map(|b| b * a).map(|a| a * a).sum();
    hidden + swapped + x.iter().map(|b| b * s).fold(0.0, |s, b| 0.5 * s + b)
}

#[differentiable]
fn named_maps(x: &[f64]) -> f64 {
    let at_once = x.iter().map(|a| a * a);
    let first: f64 = at_once.map(|a| a * x[0]).sum();
    let later = x.iter().map(|a| a * a);
    let between = x[0].sin() * x[1];
    let second: f64 = later.sum();
    first + between * second
}

#[differentiable]
fn body_that_starts_like_a_statement(x: &[f64]) -> f64 {
    x.iter().map(|a| a * a).map(|a| if a > 0.0 { a } else { 0.0 } * a + 1.0).sum()
}

#[differentiable]
fn pattern_with_ref(x: &[f64]) -> f64 {
    let (mut table, mut sum) = ([1.0, 2.0], 0.0);
    table[1] += 1.0;
    (0..2).map(|i| table[i]).for_each(|ref mut copy| {
        *copy += 1.0;
        sum += *copy * x[0];
    });
    sum + table[0] * x[1]
}

#[derive(Clone, Copy, Differentiable)]
struct Twice(f64);

#[differentiable]
impl Twice {
    fn iter(&self) -> Twice {
        *self
    }

    fn map(self, f: impl Fn(f64) -> f64) -> Twice {
        Twice(f(f(self.0)))
    }
}

#[differentiable]
fn users_iter_and_map(x: &[f64]) -> f64 {
    let twice = Twice(x[0]);
    twice.iter().map(|a| a * x[1]).map(|a| a + x[2]).0
}
