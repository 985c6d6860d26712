//! A destructor could write through a `&mut` where no derivative follows.

use ad::prelude::*;

#[derive(Differentiable)]
struct Doubler<'a>(&'a mut f64);

impl Drop for Doubler<'_> {
    fn drop(&mut self) {
        *self.0 *= 2.0;
    }
}

fn main() {}
