//! An input whose type has no derive.

use ad::prelude::*;

struct Plain {
    x: f64,
}

fn main() {
    let _ = diff!(|plain: &Plain| plain.x).value_and_gradient(&Plain { x: 1.0 });
}
