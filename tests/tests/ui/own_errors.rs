//! Mistakes that have nothing to do with derivatives, which are each reported once.
use ad::prelude::*;

#[differentiable]
fn bad_mark(#[ad(skp)] x: f64) -> f64 {
    x
}

#[differentiable]
fn caller(x: f64) -> f64 {
    bad_mark(x)
}

#[differentiable]
fn half_typed(x: f64) -> f64 {
    let y = x.;
    y
}

#[differentiable(dyn)]
fn misplaced_option(x: f64) -> f64 {
    x
}

#[differentiable]
fn mixed_types(x: f64, n: usize) -> f64 {
    x * n
}

#[differentiable]
fn no_sum(x: &[f64]) -> f64 {
    x.iter().map(|a| a * 2.0)
}

#[derive(Differentiable)]
struct Body {
    mass: f64,
    speed: f64,
}

#[differentiable]
impl Body {
    fn missing_field(&self) -> Self {
        Self { mass: self.mass }
    }
}

#[differentiable]
trait Energy {
    fn energy(&self) -> f64;
}

#[differentiable]
impl Energy for Body {
    fn energy(&self) -> f64 {
        self.mass * self.sped.powi(2)
    }
}

fn main() {
    let _ = caller(1.0) + half_typed(1.0) + misplaced_option(1.0);
}
