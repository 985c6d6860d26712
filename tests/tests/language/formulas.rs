//! Names that follow a formula, and not Rust's conventions.
#![allow(non_snake_case, non_upper_case_globals)]

use ad::prelude::*;

check!(variables, functions, in_patterns);

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[differentiable]
fn variables(x: &[f64]) -> f64 {
    let (R, T) = (x[0], x[1]);
    let S = [R; 2];
    macro_rules! doubled {
        ($value:expr) => {{
            let T = 2.0;
            $value * T
        }};
    }
    dot(&S, &[R, -T]) * doubled!(T)
}

const g: f64 = 9.81;

#[derive(Differentiable)]
struct Angle(f64);

#[differentiable]
fn Deg(degrees: f64) -> Angle {
    Angle(degrees * 0.017)
}

#[differentiable]
fn Phi(a: f64, b: f64) -> f64 {
    a.tanh() * b
}

#[differentiable]
fn functions(x: &[f64]) -> f64 {
    Deg(x[0]).0 * Phi(x[1], g)
}

#[differentiable]
fn in_patterns(x: &[f64]) -> f64 {
    let Q = x[0];
    let either = if Q > 0.0 { Ok(x[1]) } else { Err(x[2]) };
    let (Ok(Q) | Err(Q)) = either;
    Q * Q
}
