//! Adaptors that skip, stop, join and flatten.

use ad::prelude::*;

pub fn point() -> Vec<f64> {
    vec![0.7, -1.3, 2.1, 0.4, 1.6]
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    let positive: Vec<f64> = x.iter().filter(|a| **a > 0.0).map(|a| a.ln()).collect();
    let joined: f64 = positive.iter().chain(x.iter().step_by(2)).map(|a| a * a).sum();
    let leading: f64 = x.iter().rev().take_while(|a| **a > 0.0).product();
    let kept: f64 = x.iter().filter_map(|&a| if a < 1.0 { Some(a.exp()) } else { None }).sum();
    let pairs: f64 = x.chunks(2).flat_map(|pair| pair.iter()).skip(1).map(|a| a.cos()).sum();
    let largest = x.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    joined * leading + kept * pairs + largest
}
