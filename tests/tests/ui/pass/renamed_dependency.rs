//! With `crate = path`, generated code does not name `ad`, which is another crate here.

extern crate ad as engine;
extern crate core as ad;

use engine::prelude::*;

#[derive(Differentiable)]
#[ad(crate = engine)]
struct Square(f64);

#[differentiable(crate = engine)]
trait Area {
    fn area(&self) -> f64;
}

#[differentiable(crate = engine)]
impl Area for Square {
    fn area(&self) -> f64 {
        self.0 * self.0
    }
}

#[inactive(crate = engine)]
fn frozen(x: f64) -> f64 {
    x
}

#[differentiable(crate = engine)]
fn volume(square: &Square) -> f64 {
    square.area() * frozen(square.0)
}

fn main() {
    assert_eq!(diff!(volume).value_and_gradient(Square(3.0)), Ok((27.0, SquareTangent(18.0))));
}
