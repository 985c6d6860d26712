//! A macro that names an active value may not store it or leave the function.

use ad::prelude::*;

/// Like those of another file, these are not expanded.
#[macro_use]
mod unseen {
    macro_rules! add {
        ($total:ident, $x:expr) => {
            $total += $x
        };
    }
    macro_rules! finish {
        ($x:expr) => {
            if $x > 0.0 {
                return Some($x);
            }
        };
    }
}

#[differentiable]
fn stores(x: f64) -> f64 {
    let mut total = 0.0;
    add!(total, x);
    total
}

#[differentiable]
fn leaves(x: f64) -> Option<f64> {
    finish!(x);
    None
}

fn main() {
    let _ = (stores(1.0), leaves(1.0));
}

#[allow(unused_macros)]
macro_rules! scale {
    ($x:expr) => {
        $x * 2.0
    };
}
macro_rules! scale {
    ($x:expr) => {
        $x * 3.0
    };
}

#[differentiable]
fn defined_twice(x: f64) -> f64 {
    scale!(x) + scale!(1.0)
}
