//! Syntax that cannot be differentiated. A caller of a refused function adds no error.

use ad::prelude::*;

/// Like those of another file, these are not expanded.
#[macro_use]
mod unseen {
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
fn conditional(x: f64) -> f64 {
    #[cfg(all())]
    let x = x * 2.0;
    x
}

#[differentiable]
fn conditional_entry(x: f64) -> f64 {
    let all = [
        #[cfg(any())]
        1.0,
        x,
    ];
    all[0]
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
fn not_compiled(mut x: (f64, f64)) -> f64 {
    *(if x.0 > x.1 { &mut x.0 } else { &mut x.1 }) *= 2.0;
    x.0 + x.1
}

#[differentiable]
fn caller(x: f64) -> f64 {
    macro_expression(x)
}

fn main() {
    let _ = (macro_statement(1.0), macro_pattern((1.0, 2.0)));
    let _ = (conditional(1.0), conditional_entry(1.0), asynchronous(1.0));
    let _ = (pointer(&1.0), global(1.0), not_compiled((1.0, 2.0)));
    let _ = diff!(caller).value_and_gradient(1.0);
}
