//! A `Result` of one number has a gradient, not a Jacobian.

use ad::prelude::*;

#[differentiable]
fn log(x: f64) -> Result<f64, ()> {
    if x > 0.0 { Ok(x.ln()) } else { Err(()) }
}

fn main() {
    let _ = diff!(log).value_and_jacobian(1.0);
}
