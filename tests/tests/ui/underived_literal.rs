//! An active value in a literal of a type that has no derive.

use ad::prelude::*;

struct Plain {
    x: f64,
}

#[differentiable]
fn f(x: f64) -> f64 {
    let plain = Plain { x };
    plain.x
}

fn main() {
    f(1.0);
}
