//! What a derivative inside differentiated code cannot do.

use ad::prelude::*;

#[derive(Differentiable)]
struct Spring {
    stiffness: f64,
}

#[differentiable]
fn of_a_struct(k: f64) -> f64 {
    let energy = diff!(|spring: &Spring| spring.stiffness.powi(2));
    energy.value_and_gradient(&Spring { stiffness: k }).unwrap().0
}

#[differentiable]
fn of_a_hessian(k: f64) -> f64 {
    diff!(|x: f64| x * x * x).value_gradient_and_hvp(k, &1.0).unwrap().2
}

fn main() {}
