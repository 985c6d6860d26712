//! A method with the name of a float-free one of std returns a float.

use ad::prelude::*;

#[derive(Differentiable)]
struct Segment(f64);

impl Segment {
    fn len(&self) -> f64 {
        self.0.abs()
    }
}

#[differentiable]
fn f(segment: &Segment) -> f64 {
    segment.len()
}

fn main() {
    f(&Segment(1.0));
}
