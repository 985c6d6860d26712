//! Std's methods change a float-free vector in an active value, and a typed `Ok` is unwrapped.
use ad::prelude::*;
pub fn point() -> Vec<f64> {
    vec![0.7, 1.3, 0.4, 1.9]
}
#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let mut s = (x[0], vec![3usize, 1, 1]);
    s.1.extend(0..2);
    s.1.sort();
    s.1.sort_unstable();
    s.1.dedup();
    let r: Result<f64, f64> = Ok(x[1]);
    s.1.iter().map(|i| x[*i] * s.0).sum::<f64>() * r.unwrap()
}
