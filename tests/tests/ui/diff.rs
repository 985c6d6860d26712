//! What `diff!` does not take.

use ad::prelude::*;

fn main() {
    let _ = diff!(1.0 + 2.0);
    let _ = diff!(|| 1.0);
    let _ = diff!(|x, y| x * y);
}
