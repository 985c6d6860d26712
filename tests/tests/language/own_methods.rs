//! Methods, operators and closures whose signatures the syntax of a call does not show.

use std::cell::RefCell;
use std::ops::{BitXor, Not};
use std::rc::Rc;

use ad::prelude::*;

check!(named_like_a_writer, bitwise, hidden_lifetime, flattened, slice_default, late_cell, memo);

#[derive(Clone, Copy, Differentiable)]
struct Arrow(f64, f64);

#[differentiable]
impl Arrow {
    fn next(&self, by: f64) -> Self {
        Self(self.1, self.0 * by)
    }
}

#[differentiable]
impl Not for Arrow {
    type Output = Self;
    fn not(self) -> Self {
        Self(-self.1, self.0)
    }
}

#[differentiable]
impl BitXor for Arrow {
    type Output = f64;
    fn bitxor(self, other: Self) -> f64 {
        self.0 * other.1 - self.1 * other.0
    }
}

#[differentiable]
fn named_like_a_writer(x: &[f64]) -> f64 {
    let start = Some(Arrow(x[0], x[1]));
    let steps = std::iter::successors(start, |a| (a.0 < 9.0).then(|| a.next(x[2])));
    steps.take(4).map(|a| a.0).sum()
}

#[differentiable]
fn bitwise(x: &[f64]) -> f64 {
    let (a, b) = (Arrow(x[0], x[1]), Arrow(x[2], x[3]));
    if !x[0].is_nan() && x.len() ^ 1 == 5 { !a ^ b } else { 0.0 }
}

#[derive(Differentiable)]
struct View<'a> {
    arrow: &'a Arrow,
}

#[differentiable]
fn hidden_lifetime(x: &[f64]) -> f64 {
    let arrow = Arrow(x[0], x[1]);
    let area = |view: &View| view.arrow.0 * view.arrow.1 * x[2];
    let views = [View { arrow: &arrow }];
    area(&views[0]) + views.first().map_or(0.0, area)
}

#[differentiable]
fn powers(y: f64) -> impl Iterator<Item = f64> {
    (1..3).map(move |n| y.powi(n))
}

#[differentiable]
fn flattened(x: &[f64]) -> f64 {
    x.iter().flat_map(|&y| powers(y)).sum()
}

#[differentiable]
trait Series {
    fn inner(&self, other: &Self) -> f64;
    fn length(&self) -> f64 {
        self.inner(self).sqrt()
    }
    fn size(&self) -> f64 {
        0.0
    }
}

#[differentiable]
impl Series for [f64] {
    fn inner(&self, other: &Self) -> f64 {
        self.iter().zip(other).map(|(a, b)| a * b).sum()
    }
    fn size(&self) -> f64 {
        self[0]
    }
}

#[differentiable]
fn slice_default(x: &[f64]) -> f64 {
    x[1..].length() * x.size()
}

#[differentiable]
fn shared(y: f64) -> Rc<RefCell<f64>> {
    Rc::new(RefCell::new(y))
}

#[differentiable]
fn late_cell(x: &[f64]) -> f64 {
    let (a, b) = (shared(1.0), shared(2.0));
    for node in [&a, &b] {
        *node.borrow_mut() *= x[0];
    }
    let product = *a.borrow() * *b.borrow();
    product
}

#[derive(Default, Differentiable)]
struct Latest(RefCell<f64>);

#[differentiable]
impl Latest {
    fn exchange(&self, y: f64) -> f64 {
        self.0.replace(y)
    }
}

#[differentiable]
fn memo(x: &[f64]) -> f64 {
    let latest = Latest::default();
    latest.exchange(x[0]) + x[1] * latest.exchange(x[2])
}
