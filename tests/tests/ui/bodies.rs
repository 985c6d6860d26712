//! Syntax that cannot be differentiated. A caller of a refused function adds no error.

use ad::prelude::*;

macro_rules! twice {
    ($x:expr) => {
        2.0 * $x
    };
}
macro_rules! double {
    ($x:ident) => {
        $x *= 2.0
    };
}
macro_rules! first {
    ($x:ident) => {
        ($x, _)
    };
}

#[differentiable]
fn macro_expression(x: f64) -> f64 {
    1.0 + twice!(x)
}

#[differentiable]
fn macro_statement(mut x: f64) -> f64 {
    double!(x);
    x
}

#[differentiable]
fn macro_pattern(x: (f64, f64)) -> f64 {
    let first!(y) = x;
    y
}

#[differentiable]
fn or_pattern(x: Result<f64, f64>) -> f64 {
    let (Ok(y) | Err(y)) = x;
    y
}

#[differentiable]
fn late_binding(x: (f64, f64, f64)) -> f64 {
    let (.., y) = x;
    y
}

#[differentiable]
fn let_guard(x: Option<f64>) -> f64 {
    match 0 {
        0 if let Some(y) = x => y,
        _ => 0.0,
    }
}

#[differentiable]
fn conditional(mut x: f64) -> f64 {
    #[cfg(all())]
    {
        x *= 2.0;
    }
    x
}

#[differentiable]
fn asynchronous(x: f64) -> f64 {
    let _later = async { x };
    x
}

#[differentiable]
fn pointer(x: &f64) -> f64 {
    let p = x as *const f64;
    unsafe { *p }
}

static mut LAST: f64 = 0.0;

#[differentiable]
fn global(x: f64) -> f64 {
    unsafe {
        LAST = x;
        LAST
    }
}

#[differentiable(compiled)]
fn not_compiled(x: Option<f64>) -> Option<f64> {
    let y = x?;
    Some(y)
}

#[differentiable]
fn caller(x: f64) -> f64 {
    macro_expression(x)
}

fn main() {
    let _ = (macro_statement(1.0), macro_pattern((1.0, 2.0)), or_pattern(Ok(1.0)));
    let _ = (late_binding((1.0, 2.0, 3.0)), let_guard(None), conditional(1.0), asynchronous(1.0));
    let _ = (pointer(&1.0), global(1.0), not_compiled(None), diff!(caller).value_and_gradient(1.0));
}
