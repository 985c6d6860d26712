//! Sums and maps over an array, and one long block of products.

use ad::prelude::*;

#[differentiable]
pub fn sum(x: &[f64]) -> f64 {
    x.iter().sum()
}

#[differentiable]
pub fn sum_sin(x: &[f64]) -> f64 {
    x.iter().map(|v| v.sin()).sum()
}

/// A loop that no rule for a sum can apply to.
#[differentiable]
fn sum_by_hand(f: impl Fn(f64) -> f64, x: &[f64]) -> f64 {
    let mut total = 0.0;
    let mut i = 0;
    while i < x.len() {
        total += f(x[i]);
        i += 1;
    }
    total
}

#[differentiable]
pub fn loop_sum(x: &[f64]) -> f64 {
    sum_by_hand(|v| v, x)
}

#[differentiable]
pub fn loop_sum_sin(x: &[f64]) -> f64 {
    sum_by_hand(|v| v.sin(), x)
}

#[differentiable]
pub fn naive_map(x: &[f64]) -> f64 {
    let mut y = vec![0.0; x.len()];
    for i in 0..x.len() {
        y[i] = x[i].exp().cos().sin();
    }
    y.iter().sum()
}

#[differentiable]
pub fn map(x: &[f64]) -> f64 {
    let y: Vec<f64> = x.iter().map(|v| v.exp().cos().sin()).collect();
    y.iter().sum()
}

#[differentiable]
pub fn broadcast(x: &[f64]) -> f64 {
    let y: Vec<f64> = x.iter().map(|v| v.exp()).map(|v| v.cos()).map(|v| v.sin()).collect();
    y.iter().sum()
}

/// Writes one statement for each name in the list, which is doubled once for each `twice`.
macro_rules! unrolled {
    ($v:ident [$($step:ident)*] twice $($rest:ident)*) => {
        unrolled!($v [$($step)* $($step)*] $($rest)*);
    };
    ($v:ident [$($step:ident)*]) => {
        #[differentiable]
        pub fn large_single_block(x: &[f64; 2]) -> f64 {
            let mut $v = x[0];
            $($step *= x[1];)*
            $v
        }
    };
}

// 25 × 2⁴ = 400 products.
unrolled!(v [v v v v v v v v v v v v v v v v v v v v v v v v v] twice twice twice twice);
