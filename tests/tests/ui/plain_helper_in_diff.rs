//! `diff!` reaches a function with no rule.

use ad::prelude::*;

fn helper(x: f64) -> f64 {
    x * x
}

fn main() {
    let _ = diff!(helper).value_and_gradient(1.0);
    let _ = diff!(|x: f64| 2.0 * helper(x)).value_and_gradient(1.0);
}
