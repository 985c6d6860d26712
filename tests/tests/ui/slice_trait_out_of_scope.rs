//! An impl for a slice gives no rule where another trait's method of its name is called.
use ad::prelude::*;
#[differentiable]
trait Stats { fn mean(&self) -> f64; }
#[differentiable]
impl Stats for [f64] { fn mean(&self) -> f64 { self[0] } }
mod plain {
    pub trait Other { fn mean(&self) -> f64; }
    impl Other for [f64] { fn mean(&self) -> f64 { self[1] } }
    #[ad::differentiable]
    pub fn scaled(k: &[f64]) -> f64 { k.mean() }
}
fn main() {}
