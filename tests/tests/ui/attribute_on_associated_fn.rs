//! The attribute on an associated function of a plain impl block.
use ad::prelude::*;
#[derive(Differentiable)]
struct N(f64);
impl N {
    #[differentiable]
    fn new(x: f64) -> Self {
        N(x)
    }
}
fn main() {
    N::new(1.0);
}
