//! The methods that store no slope, and their namesakes.

use ad::prelude::*;

use crate::{size, weigh};

crate::cases! { is_right, compiled: true; floats, changing_receivers, namesakes, boxes }

#[differentiable]
fn floats(x: &[f64]) -> f64 {
    let mut sum = x[0];
    for i in 0..size(x.len()) {
        let powers = x[i].powi(0) + x[i].powi(1) + x[i].powi(3) * x[i + 1].powi(2) + x[i].powi(-2);
        sum += powers + (-x[i]).abs() * x[i].ln() + x[i].sqrt() * x[i].exp() * x[i + 1].recip();
    }
    sum
}

#[differentiable]
fn changing_receivers(x: &[f64]) -> f64 {
    let mut own = x.to_vec();
    for entry in own.iter_mut() {
        *entry = entry.powi(2);
        *entry += entry.powi(3) * entry.ln();
        let mut root = entry.exp();
        root *= root.sqrt();
        *entry *= root;
    }
    weigh(&own)
}

#[derive(Clone, Copy, Differentiable)]
struct Odd(f64);

#[differentiable]
impl Odd {
    fn powi(self, n: i32) -> f64 {
        self.0.sin() * n as f64
    }

    fn sqrt(&self) -> f64 {
        self.0 * self.0
    }
}

#[differentiable]
fn namesakes(x: &[f64]) -> f64 {
    let mut sum = x[0];
    for i in 0..size(x.len()) {
        let odd = Odd(x[i]);
        sum += odd.powi(2) * odd.sqrt() * x[i + 1];
    }
    sum
}

#[differentiable]
fn boxes(x: &[f64]) -> f64 {
    let mut sum = x[0];
    for i in 0..size(x.len()) {
        let boxed = Box::new(x[i]);
        sum += boxed.powi(2) * boxed.ln() * boxed.sqrt();
    }
    sum
}
