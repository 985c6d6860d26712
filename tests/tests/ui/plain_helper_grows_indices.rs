//! A plain helper changes the length of a float-free vector in an active value.
use ad::prelude::*;
pub fn point() -> Vec<f64> {
    vec![0.7, 1.3, 0.4, 1.9]
}
fn grow(k: &mut Vec<usize>) {
    k.push(3)
}
#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = (x[0], vec![1usize]);
    grow(&mut s.1);
    s.1.iter().map(|i| x[*i] * s.0).sum()
}

fn main() {}
