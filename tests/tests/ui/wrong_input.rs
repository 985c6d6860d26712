//! An input of another type than the function takes.

use ad::prelude::*;

fn main() {
    let _ = diff!(|x: f64| x * x).value_and_gradient("one");
}
