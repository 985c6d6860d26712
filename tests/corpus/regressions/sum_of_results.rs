//! Sums and products of `Result`s and `Option`s, whole and cut short.
use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, 1.3, -0.4]
}

#[differentiable]
fn root(t: f64) -> Result<f64, f64> {
    if t < 0.0 { Err(t * t) } else { Ok(t.sqrt()) }
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let whole: Result<f64, f64> = x[..2].iter().map(|&t| root(t)).sum();
    let cut: Result<f64, f64> = x.iter().map(|&t| root(t)).sum();
    let product: Option<f64> = x[..2].iter().map(|&t| root(t).ok()).product();
    let none: Option<f64> = x.iter().map(|&t| root(t).ok()).sum();
    whole.unwrap() * cut.unwrap_err() + product.unwrap() + none.unwrap_or(x[0])
}
