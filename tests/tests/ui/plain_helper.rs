//! A function with no rule is given an active value.

use ad::prelude::*;

fn helper(x: f64) -> f64 {
    x * x
}

fn scale(x: &mut f64) {
    *x *= 2.0;
}

#[derive(Differentiable)]
struct Number(f64);

impl Number {
    fn get(&self) -> f64 {
        self.0
    }
}

#[differentiable]
fn by_value(x: f64) -> f64 {
    helper(x)
}

#[differentiable]
fn by_mutable_reference(mut x: f64) -> f64 {
    scale(&mut x);
    x
}

#[differentiable]
fn method(x: &Number) -> f64 {
    x.get()
}

fn main() {
    let _ = (by_value(1.0), by_mutable_reference(1.0), method(&Number(1.0)));
}
