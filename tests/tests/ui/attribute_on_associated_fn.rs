//! The attribute on an associated function of a trait's plain impl block.
use ad::prelude::*;
#[derive(Differentiable)]
struct N(f64);
impl From<f64> for N {
    #[differentiable]
    fn from(x: f64) -> Self {
        N(x)
    }
}
fn main() {
    let _ = N::from(1.0);
}
