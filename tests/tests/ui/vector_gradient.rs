//! The gradient of a function that returns several numbers.

use ad::prelude::*;

fn main() {
    let _ = diff!(|x: f64| [x, x]).value_and_gradient(1.0);
}
