//! A parameter whose type has no derive.

use ad::prelude::*;

struct Plain {
    x: f64,
}

#[differentiable]
fn f(plain: Plain, y: f64) -> f64 {
    plain.x * y
}

fn main() {
    f(Plain { x: 1.0 }, 1.0);
}
