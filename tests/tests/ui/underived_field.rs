//! A field whose type has no derive.

use ad::prelude::*;

struct Plain {
    x: f64,
}

#[derive(Differentiable)]
struct Outer {
    plain: Plain,
    y: f64,
}

fn main() {
    let _ = Outer { plain: Plain { x: 1.0 }, y: 1.0 };
}
