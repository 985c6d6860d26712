//! A variant is matched under another name.

use ad::prelude::*;

#[derive(Differentiable)]
enum Shape {
    Square(f64),
}

use Shape::Square as Tile;

#[differentiable]
fn f(shape: Shape) -> f64 {
    match shape {
        Tile(side) => side,
    }
}

fn main() {
    f(Tile(1.0));
}
